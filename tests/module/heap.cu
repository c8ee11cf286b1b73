// malloc and free in kernels.
#include "harness.h"

__global__ void try_size(size_t size, int *got) {
    void *block = malloc(size);
    *got = !block ? 0 : size_t(block) % 16 ? -1 : 1;
    free(block);
}

__global__ void make(int **blocks) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    blocks[i] = new int[i % 7 + 1];
    for (int j = 0; j <= i % 7; j++) blocks[i][j] = i + j;
}

__global__ void consume(int **blocks, int *sum) {
    int i = gridDim.x * blockDim.x - 1 - (blockIdx.x * blockDim.x + threadIdx.x);
    for (int j = 0; j <= i % 7; j++) atomicAdd(sum, blocks[i][j]);
    delete[] blocks[i];
}

int main() {
    CK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 16 << 20));
    int *result = zeros<int>(1);
    for (size_t size : {0ul, 1ul, 12ul << 20, 32ul << 20, 12ul << 20}) {
        try_size<<<1, 1>>>(size, result);
        showInt(fmt("malloc of %zu", size), download(result, 1)[0]);
    }
    int **blocks = zeros<int *>(512);
    make<<<4, 128>>>(blocks);
    consume<<<4, 128>>>(blocks, result);
    showInt("sum over blocks that another kernel made", download(result, 1)[0]);
}
