// Nothing is wrong: streams use interleaved parts of a pool that is kept until exit, while the host fills the next
// chunk. expect: none
#include "buffer.h"

const int N = 100, CHUNKS = 4;

__global__ void addOne(const int *in, int *out, int chunk) { out[threadIdx.x * CHUNKS + chunk] = in[threadIdx.x] + 1; }

static int *pool() {
    static std::vector<int *> blocks(1);
    if (!blocks[0]) cudaMalloc(&blocks[0], 1 << 16);
    static int *kept = blocks[0];
    return kept;
}

int main() {
    int *pinned, *d_in = pool(), *d_out = pool() + N * CHUNKS;
    cudaMallocHost(&pinned, 2 * N * CHUNKS * sizeof(int));
    int *results = pinned + N * CHUNKS;
    cudaStream_t streams[CHUNKS];
    for (int c = 0; c < CHUNKS; c++) {
        cudaStreamCreateWithFlags(&streams[c], cudaStreamNonBlocking);
        for (int i = 0; i < N; i++) pinned[c * N + i] = c;
        cudaMemcpyAsync(d_in + c * N, pinned + c * N, N * sizeof(int), cudaMemcpyHostToDevice, streams[c]);
        addOne<<<1, N, 0, streams[c]>>>(d_in + c * N, d_out, c);
        cudaMemcpy2DAsync(results + c * N, sizeof(int), d_out + c, CHUNKS * sizeof(int), sizeof(int), N,
                          cudaMemcpyDeviceToHost, streams[c]);
    }
    bool ok = true;
    for (int c = 0; c < CHUNKS; c++) {
        ok &= pinned[c * N] == c;
        while (cudaStreamQuery(streams[c]) == cudaErrorNotReady) {
        }
        ok &= results[c * N] == c + 1 && results[c * N + N - 1] == c + 1;
        cudaStreamDestroy(streams[c]);
    }
    cudaFreeHost(pinned);
    return verdict(ok);
}
