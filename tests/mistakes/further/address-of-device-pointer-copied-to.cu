// The `&` of cudaMallocPitch is repeated in the copy.
// expect: copy-direction
// says: holds a device pointer
#include "buffer.h"

const int W = 30, H = 20, ROW = W * sizeof(float);

int main() {
    static float image[H][W];
    float *d_image;
    size_t pitch;
    cudaMallocPitch(&d_image, &pitch, ROW, H);
#ifdef FIXED
    cudaError_t error = cudaMemcpy2D(d_image, pitch, image, ROW, ROW, H, cudaMemcpyHostToDevice);
#else
    cudaError_t error = cudaMemcpy2D(&d_image, pitch, image, ROW, ROW, H, cudaMemcpyHostToDevice); // HERE
#endif
    cudaFree(d_image);
    return verdict(error == cudaSuccess);
}
