// Nothing is wrong: a host function in the stream reads a download and refills the buffer for the next upload.
// expect: none
#include "buffer.h"

const int N = 64;

static void CUDART_CB doubleAll(void *data) {
    for (int i = 0; i < N; i++) ((int *)data)[i] *= 2;
}

__global__ void addOne(int *v) { v[threadIdx.x] += 1; }

int main() {
    int *pinned, *d_v;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMallocHost(&pinned, N * sizeof(int));
    cudaMalloc(&d_v, N * sizeof(int));
    for (int i = 0; i < N; i++) pinned[i] = 0;
    for (int round = 0; round < 3; round++) {
        cudaMemcpyAsync(d_v, pinned, N * sizeof(int), cudaMemcpyHostToDevice, stream);
        addOne<<<1, N, 0, stream>>>(d_v);
        cudaMemcpyAsync(pinned, d_v, N * sizeof(int), cudaMemcpyDeviceToHost, stream);
        cudaLaunchHostFunc(stream, doubleAll, pinned);
    }
    cudaStreamSynchronize(stream);
    bool ok = pinned[N - 1] == 14;
    cudaStreamDestroy(stream);
    cudaFreeHost(pinned);
    cudaFree(d_v);
    return verdict(ok);
}
