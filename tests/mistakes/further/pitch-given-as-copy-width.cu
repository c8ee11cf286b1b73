// The whole pitch is downloaded into rows that hold only the width.
// expect: pitch-too-small
// says: without the padding: 200 bytes
#include "buffer.h"

const int W = 50, H = 10;

int main() {
    std::vector<float> image(W * H, 1);
    float *d_image;
    size_t pitch;
    cudaMallocPitch(&d_image, &pitch, W * sizeof(float), H);
    cudaMemset2D(d_image, pitch, 0, W * sizeof(float), H);
#ifdef FIXED
    cudaMemcpy2D(image.data(), W * sizeof(float), d_image, pitch, W * sizeof(float), H, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy2D(image.data(), W * sizeof(float), d_image, pitch, pitch, H, cudaMemcpyDeviceToHost); // HERE
#endif
    cudaFree(d_image);
    return verdict(image.back() == 0);
}
