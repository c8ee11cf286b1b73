// The host reads managed memory straight after the launch that fills it.
// expect: stream-race
#include "buffer.h"

const int N = 3000;

__global__ void squares(int *v) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) v[i] = i * i;
}

int main() {
    int *v;
    cudaMallocManaged(&v, N * sizeof(int));
    squares<<<(N + 255) / 256, 256>>>(v);
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    bool ok = v[N - 1] == (N - 1) * (N - 1); // HERE
    cudaFree(v);
    return verdict(ok);
}
