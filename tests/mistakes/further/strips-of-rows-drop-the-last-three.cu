// The height is not a multiple of the number of strips, and the whole image is brought back.
// expect: partial-result
// says: 15 rows each, which leaves 3 of 63
#include "buffer.h"

const int W = 100, H = 63;

__global__ void paint(char *strip, size_t pitch) { ((float *)(strip + blockIdx.x * pitch))[threadIdx.x] = 1; }

int main() {
    std::vector<float> image(W * H);
    char *d_image;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_image, &pitch, rowBytes, H);
    for (int i = 0; i < 4; i++) {
        int rows = H / 4;
#ifdef FIXED
        if (i == 3) rows += H % 4;
#endif
        paint<<<rows, W>>>(d_image + i * (H / 4) * pitch, pitch); // HERE
    }
    cudaMemcpy2D(image.data(), rowBytes, d_image, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(image.back() == 1);
}
