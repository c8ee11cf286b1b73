// An array's handle is used as a device pointer.
// expect: invalid-argument
// says: cudaMemcpy2DToArray
#include "buffer.h"

const int W = 64, H = 32;

int main() {
    static float image[H][W];
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, W, H);
#ifdef FIXED
    cudaError_t error = cudaMemcpy2DToArray(array, 0, 0, image, sizeof image[0], sizeof image[0], H, cudaMemcpyDefault);
#else
    cudaError_t error = cudaMemcpy(array, image, sizeof image, cudaMemcpyHostToDevice); // HERE
#endif
    cudaFreeArray(array);
    return verdict(error == cudaSuccess);
}
