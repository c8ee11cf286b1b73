// Grids much smaller than their arrays, which are then downloaded whole.
#include "buffer.h"

const int N = 4096, THREADS = 128, W = 512, H = 300;

__global__ void sumColumns(int *values, int count) {
    int sum = 0;
    for (int i = threadIdx.x; i < count; i += blockDim.x) sum += values[i];
    values[threadIdx.x] = sum;
}

__global__ void fold(int *values, int count, int step) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, half = count >> step;
    values[i] += values[i + half];
}

__global__ void heatTopRow(int *plate, size_t pitch, int width, int height) {
    if (height > 0 && threadIdx.x < width) plate[threadIdx.x] = pitch > 0;
}

template <class Work>
int firstAfter(Work work) {
    std::vector<int> values(N, 1);
    int *d_values;
    cudaMalloc(&d_values, N * sizeof(int));
    cudaMemcpy(d_values, values.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    work(d_values);
    cudaMemcpy(values.data(), d_values, N * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_values);
    return values[0];
}

int main() {
    int summed = firstAfter([](int *d_values) { sumColumns<<<1, THREADS>>>(d_values, N); });
    int folded = firstAfter([](int *d_values) {
        for (int step = 1; N >> step >= THREADS; step++) fold<<<(N >> step) / THREADS, THREADS>>>(d_values, N, step);
    });
    static int plate[H][W];
    int *d_plate;
    size_t pitch;
    cudaMallocPitch(&d_plate, &pitch, sizeof plate[0], H);
    cudaMemset2D(d_plate, pitch, 0, sizeof plate[0], H);
    heatTopRow<<<1, W>>>(d_plate, pitch, W, H);
    cudaMemcpy2D(plate, sizeof plate[0], d_plate, pitch, sizeof plate[0], H, cudaMemcpyDeviceToHost);
    cudaFree(d_plate);
    return verdict(summed == N / THREADS && folded == N / THREADS && plate[0][W - 1] == 1);
}
