// One stream waits for a word that another sets: by a call, by a fill, and from a kernel that is still running.
#include "buffer.h"

#include <cuda.h>

__global__ void produce(int *values, int first) { values[threadIdx.x] = first + threadIdx.x; }

__global__ void produceAndSignal(int *values, int first, volatile unsigned *ready, volatile unsigned *taken) {
    values[threadIdx.x] = first + threadIdx.x;
    __threadfence_system();
    __syncthreads();
    if (threadIdx.x != 0) return;
    *ready = 1;
    while (!*taken) {
    }
}

int main() {
    const int N = 32;
    int *values, *copied, *direct;
    unsigned *flags;
    cudaMalloc(&values, N * sizeof(int));
    cudaMalloc(&flags, 6 * sizeof(unsigned));
    cudaMallocHost(&copied, N * sizeof(int));
    cudaMallocHost(&direct, N * sizeof(int));
    cudaMemset(flags, 0, 6 * sizeof(unsigned));
    cudaStream_t producer, consumer;
    cudaStreamCreate(&producer);
    cudaStreamCreate(&consumer);

    bool right = true;
    for (int way = 0; way < 3; way++) {
        unsigned *ready = flags + 2 * way, *taken = ready + 1;
        cuStreamWaitValue32(consumer, (CUdeviceptr)ready, 1, CU_STREAM_WAIT_VALUE_GEQ);
        cudaMemcpyAsync(copied, values, N * sizeof(int), cudaMemcpyDeviceToHost, consumer);
        cuStreamWriteValue32(consumer, (CUdeviceptr)taken, 1, 0);

        produce<<<1, N, 0, producer>>>(direct, way);
        if (way < 2) produce<<<1, N, 0, producer>>>(values, 100 * way);
        if (way == 0) cuStreamWriteValue32(producer, (CUdeviceptr)ready, 1, 0);
        if (way == 1) cudaMemsetAsync(ready, 1, sizeof *ready, producer);
        if (way == 2) produceAndSignal<<<1, N, 0, producer>>>(values, 100 * way, ready, taken);

        cudaStreamSynchronize(consumer);
        right &= copied[5] == 100 * way + 5 && direct[5] == way + 5;
    }
    cudaStreamDestroy(producer);
    cudaStreamDestroy(consumer);
    cudaFreeHost(direct);
    cudaFreeHost(copied);
    cudaFree(flags);
    cudaFree(values);
    return verdict(right);
}
