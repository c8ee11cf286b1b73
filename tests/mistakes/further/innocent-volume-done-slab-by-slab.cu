// Each launch is given the whole depth and does a few slices, from the top down. Then only the first row is wanted.
#include "buffer.h"

const int N = 16, SLAB = 4;

__global__ void fillSlab(float *volume, int side, int firstSlice) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = firstSlice + blockIdx.z * blockDim.z + threadIdx.z;
    if (z < side) volume[(z * side + y) * side + x] = 1;
}

int main() {
    std::vector<float> volume(N * N * N), firstRow(N);
    float *d_volume, *d_matrix;
    cudaMalloc(&d_volume, N * N * N * sizeof(float));
    cudaMalloc(&d_matrix, N * N * sizeof(float));
    dim3 grid(N / 8, N / 8);
    for (int z = N - SLAB; z >= 0; z -= SLAB) fillSlab<<<grid, dim3(8, 8, SLAB)>>>(d_volume, N, z);
    cudaMemcpy(volume.data(), d_volume, N * N * N * sizeof(float), cudaMemcpyDeviceToHost);
    fillSlab<<<grid, dim3(8, 8)>>>(d_matrix, N, 0);
    cudaMemcpy(firstRow.data(), d_matrix, N * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_volume);
    cudaFree(d_matrix);
    return verdict(volume.front() == 1 && volume.back() == 1 && firstRow.back() == 1);
}
