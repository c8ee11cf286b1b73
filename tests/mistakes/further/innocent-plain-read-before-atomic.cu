// Nothing is wrong: threads peek at a value to seed a compare-and-swap, or to skip a needless atomic.
// expect: none
#include "buffer.h"

const int N = 512;

__global__ void extremes(const int *in, int *least, int *product) {
    int v = in[blockIdx.x * blockDim.x + threadIdx.x];
    if (v < *least) atomicMin(least, v);
    int old = *product, seen;
    do {
        seen = old;
        old = atomicCAS(product, seen, seen * (v % 128 ? 1 : 2));
    } while (old != seen);
}

int main() {
    int host[N + 2], *d;
    for (int i = 0; i < N; i++) host[i] = N - i;
    host[N] = N, host[N + 1] = 1;
    cudaMalloc(&d, sizeof host);
    cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice);
    extremes<<<4, N / 4>>>(d, d + N, d + N + 1);
    cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(d);
    return verdict(host[N] == 1 && host[N + 1] == 16);
}
