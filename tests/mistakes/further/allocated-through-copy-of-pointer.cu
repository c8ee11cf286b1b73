// A helper allocates into its own copy of the pointer, so the caller's stays null.
// expect: invalid-argument
// says: must take the pointer by reference
#include "buffer.h"

const int W = 30, H = 20, ROW = W * sizeof(float);

#ifdef FIXED
void allocate(float *&image, size_t *pitch) { cudaMallocPitch(&image, pitch, ROW, H); }
#else
void allocate(float *image, size_t *pitch) { cudaMallocPitch(&image, pitch, ROW, H); }
#endif

int main() {
    static float image[H][W];
    float *d_image = nullptr;
    size_t pitch;
    allocate(d_image, &pitch);
    cudaError_t error = cudaMemcpy2D(d_image, pitch, image, ROW, ROW, H, cudaMemcpyHostToDevice); // HERE
    cudaFree(d_image);
    return verdict(error == cudaSuccess);
}
