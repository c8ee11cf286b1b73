// A thread with nothing to add leaves without giving the lock back.
// expect: deadlock
// says: every lock must be given back
#include "buffer.h"

__device__ int lock, total;

__global__ void addOdd() {
    while (atomicCAS(&lock, 0, 1) != 0) continue; // HERE
#ifndef FIXED
    if (threadIdx.x % 2 == 0) return;
#endif
    atomicAdd(&total, threadIdx.x % 2);
    atomicExch(&lock, 0);
}

int main() {
    int sum = 0;
    addOdd<<<1, 8>>>();
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return verdict(sum == 4);
}
