// Nothing is wrong: a merge fetches a key past the end of each list, but a bound always overrules the comparison.
// expect: none
#include "buffer.h"

const int N = 4;

__global__ void merge(const int *sizes, int *out) {
    __shared__ int keys[4 * N];
    for (int i = 0; i < N; i++) keys[i] = i + 1, keys[2 * N + i] = 2 * i + 1;
    int a = 0, b = 2 * N, endA = sizes[0], endB = 2 * N + sizes[1];
    for (int i = 0; i < 2 * N; i++) {
        bool second = (b < endB) & ((a >= endA) | (keys[a] < keys[b] - 100) | (keys[b] < keys[a]));
        out[i] = keys[second ? b++ : a++];
    }
}

int main() {
    int host[2 + 2 * N] = {N, N}, *d;
    cudaMalloc(&d, sizeof host);
    cudaMemcpy(d, host, 2 * sizeof(int), cudaMemcpyHostToDevice);
    merge<<<1, 1>>>(d, d + 2);
    cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(d);
    return verdict(host[2] == 1 && host[1 + 2 * N] == 7);
}
