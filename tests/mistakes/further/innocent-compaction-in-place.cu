// Nothing is wrong: a block overwrites its predecessor's input only after a flag says that it has been read.
// expect: none
#include "buffer.h"

const int BLOCKS = 4, THREADS = 64;

__global__ void shiftDown(int *v, volatile int *done) {
    __shared__ int tile[THREADS];
    int b = blockIdx.x, t = threadIdx.x;
    tile[t] = v[b * THREADS + t];
    __syncthreads();
    if (t == 0) {
        done[b] = 1;
        while (b && !done[b - 1]) {
        }
    }
    __syncthreads();
    if (b) v[(b - 1) * THREADS + t] = tile[t];
}

int main() {
    int host[BLOCKS * THREADS + BLOCKS] = {}, *d;
    for (int i = 0; i < BLOCKS * THREADS; i++) host[i] = i;
    cudaMalloc(&d, sizeof host);
    cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice);
    shiftDown<<<BLOCKS, THREADS>>>(d, d + BLOCKS * THREADS);
    cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(d);
    return verdict(host[5] == THREADS + 5);
}
