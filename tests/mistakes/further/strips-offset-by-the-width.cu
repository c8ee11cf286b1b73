// Each stream's strip of a pitched image is found with the width in place of the pitch.
// expect: pitch-mismatch
// says: where row 16 would
#include "buffer.h"

const int W = 100, H = 64, STRIP = 16;

int main() {
    std::vector<float> in(W * H, 2), out(W * H);
    float *d_image;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_image, &pitch, rowBytes, H);
    for (int y = 0; y < H; y += STRIP) {
#ifdef FIXED
        float *strip = (float *)((char *)d_image + y * pitch);
#else
        float *strip = d_image + y * W;
#endif
        cudaMemcpy2DAsync(strip, pitch, &in[y * W], rowBytes, rowBytes, STRIP, cudaMemcpyHostToDevice); // HERE
    }
    cudaMemcpy2D(out.data(), rowBytes, d_image, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(out == in);
}
