// Each kernel has a thread for every element of its output buffer, and is right to leave most of it alone.
#include "buffer.h"

const int W = 96, H = 64;

__device__ int column() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ int row() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void halve(float *out, int width, int height) {
    if (column() < width / 2 && row() < height / 2) out[row() * (width / 2) + column()] = 1;
}

__global__ void diagonal(float *out, int width, int height) {
    if (column() == row() && row() < height) out[row() * width + column()] = 1;
}

__global__ void triangle(float *out, int width, int height) {
    if (column() <= row() && row() < height) out[row() * width + column()] = 1;
}

__global__ void checkerboard(float *out, int width, int height) {
    if ((column() + row()) % 2 == 0 && row() < height) out[row() * width + column()] = 1;
}

__global__ void onePerBlock(float *out, int, int) {
    if (threadIdx.x == 0 && threadIdx.y == 0) out[blockIdx.y * gridDim.x + blockIdx.x] = 1;
}

__global__ void onePerRowOfEachBlock(float *out, int width, int height) {
    if (threadIdx.x == 0 && row() < height) out[row() * width + blockIdx.x] = 1;
}

__global__ void firstRow(float *out, int width, int) {
    if (column() < width) out[column()] = 1;
}

__global__ void validPartOfFilter(float *out, int width, int height) {
    const int border = width - height;
    if (column() < width - border && row() < height - border) out[row() * (width - border) + column()] = 1;
}

int main() {
    void (*const kernels[])(float *, int, int) = {halve, diagonal, triangle, checkerboard, onePerBlock, onePerRowOfEachBlock, firstRow, validPartOfFilter};
    bool right = true;
    for (auto kernel : kernels) {
        std::vector<float> out(W * H);
        float *d_out;
        cudaMalloc(&d_out, W * H * sizeof(float));
        kernel<<<dim3(W / 8, H / 16), dim3(8, 16)>>>(d_out, W, H);
        cudaMemcpy(out.data(), d_out, W * H * sizeof(float), cudaMemcpyDeviceToHost);
        cudaFree(d_out);
        right &= out[0] == 1;
    }
    return verdict(right);
}
