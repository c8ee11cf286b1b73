// Each block reads its neighbour's elements while that block overwrites them.
// expect: race
#include "buffer.h"

const int THREADS = 64, N = 4 * THREADS;

__global__ void smooth(const int *in, int *out) {
    int i = blockIdx.x * THREADS + threadIdx.x;
    int sum = in[i] + in[min(i + 1, N - 1)]; // HERE
    __syncthreads();
    out[i] = sum; // HERE
}

int main() {
    std::vector<int> host(2 * N, 1);
    int *d_v;
    cudaMalloc(&d_v, 2 * N * sizeof(int));
    cudaMemcpy(d_v, host.data(), N * sizeof(int), cudaMemcpyHostToDevice);
#ifdef FIXED
    int *d_out = d_v + N;
#else
    int *d_out = d_v;
#endif
    smooth<<<N / THREADS, THREADS>>>(d_v, d_out);
    cudaMemcpy(host.data(), d_out, N * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_v);
    return verdict(host[THREADS - 1] == 2);
}
