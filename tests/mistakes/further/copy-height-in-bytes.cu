// The height of a 2D copy is multiplied by the element's size, like the width.
// expect: copy-out-of-bounds
// says: only the width is multiplied
#include "buffer.h"

const int W = 60, H = 30;

int main() {
    std::vector<float> in(W * H, 2), out(W * H);
    float *d_image;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_image, &pitch, rowBytes, H);
#ifdef FIXED
    cudaMemcpy2D(d_image, pitch, in.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
#else
    cudaMemcpy2D(d_image, pitch, in.data(), rowBytes, rowBytes, H * sizeof(float), cudaMemcpyHostToDevice); // HERE
#endif
    cudaMemcpy2D(out.data(), rowBytes, d_image, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(out == in);
}
