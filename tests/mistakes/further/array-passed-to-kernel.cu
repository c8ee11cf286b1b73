// A cudaArray_t is cast to a pointer and indexed in a kernel.
// expect: host-pointer-in-kernel
// says: through a handle
#include "buffer.h"

const int W = 32, H = 8;

__global__ void first(const float *image, float *out) { *out = image[threadIdx.x]; } // HERE

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, W, H);
    float *d_out;
    cudaMalloc(&d_out, sizeof(float));
    cudaMemset(d_out, 0, sizeof(float));
#ifdef FIXED
    first<<<1, 1>>>(d_out, d_out);
#else
    first<<<1, 1>>>((float *)array, d_out);
#endif
    cudaError_t error = cudaDeviceSynchronize();
    cudaFreeArray(array);
    cudaFree(d_out);
    return verdict(error == cudaSuccess);
}
