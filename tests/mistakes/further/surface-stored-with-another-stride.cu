// A surface is stored at every byte and loaded at every fourth, which reaches texels that were never stored.
// expect: uninitialized
#include "buffer.h"

const int W = 16, H = 3;

__global__ void fill(cudaSurfaceObject_t surface, int scale) {
    surf2Dwrite((unsigned char)1, surface, threadIdx.x * scale, blockIdx.x);
}

__global__ void sum(cudaSurfaceObject_t surface, int *total) {
    atomicAdd(total, 2 * surf2Dread<unsigned char>(surface, threadIdx.x * 4, blockIdx.x)); // HERE
}

int main() {
    int total = 0, *d_total;
    cudaMalloc(&d_total, sizeof total);
    cudaMemset(d_total, 0, sizeof total);
    cudaResourceDesc res = {};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    cudaMallocArray(&res.res.array.array, &format, 4 * W, H, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface = 0;
    cudaCreateSurfaceObject(&surface, &res);
#ifdef FIXED
    fill<<<H, W>>>(surface, 4);
#else
    fill<<<H, W>>>(surface, 1);
#endif
    sum<<<H, W>>>(surface, d_total);
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(res.res.array.array);
    cudaFree(d_total);
    return verdict(total == 2 * W * H);
}
