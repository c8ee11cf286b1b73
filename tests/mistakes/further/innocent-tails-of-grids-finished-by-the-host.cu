// The grid has only whole blocks, and the host works out the columns and rows that are left.
#include "buffer.h"

const int W = 100, H = 60, TILE = 16, N = W * H, BLOCK = 256;

__global__ void twice(float *data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 2;
}

static void finish(float *data) {
    for (int i = N / BLOCK * BLOCK; i < N; i++) data[i] *= 2;
}

static bool is_doubled(const float *data) { return std::vector<float>(data, data + N) == multiples_of(2, N); }

static bool downloaded(float *result) {
    Buffer device(N, 1);
    twice<<<N / BLOCK, BLOCK>>>(device.data, N);
    cudaMemcpy(result, device.data, N * sizeof(float), cudaMemcpyDeviceToHost);
    finish(result);
    return is_doubled(result);
}

static bool managed(bool host_first) {
    float *data;
    cudaMallocManaged(&data, N * sizeof(float));
    for (int i = 0; i < N; i++) data[i] = i;
    if (host_first) finish(data);
    twice<<<N / BLOCK, BLOCK>>>(data, N);
    cudaDeviceSynchronize();
    if (!host_first) finish(data);
    bool right = is_doubled(data);
    cudaFree(data);
    return right;
}

// The top row's tail is right as it is, so the host leaves no trace there.
static bool image() {
    std::vector<float> pixels = multiples_of(1, N);
    for (int x = W / TILE * TILE; x < W; x++) pixels[x] = 0;
    Buffer in(pixels), out(N, 0);
    doubleImage<<<dim3(W / TILE, H / TILE), dim3(TILE, TILE)>>>(in.data, out.data, W, H);
    std::vector<float> result = out.download();
    for (int i = 0; i < N; i++)
        if (i % W >= W / TILE * TILE || i / W >= H / TILE * TILE) result[i] = 2 * pixels[i];
    for (float &pixel : pixels) pixel *= 2;
    return result == pixels;
}

int main() {
    float local[N];
    std::vector<float> heap(N);
    return verdict(downloaded(local) && downloaded(heap.data()) && managed(false) && managed(true) && image());
}
