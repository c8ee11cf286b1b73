// One thread walks the whole matrix, adding the byte pitch to a float pointer.
// expect: out-of-bounds
// says: the pitch times the element
#include "buffer.h"

const int W = 10, H = 10;

__global__ void addOne(float *matrix, size_t pitch) {
    for (int y = 0; y < H; y++) {
#ifdef FIXED
        float *row = (float *)((char *)matrix + y * pitch);
#else
        float *row = matrix + y * pitch;
#endif
        for (int x = 0; x < W; x++) row[x] += 1; // HERE
    }
}

int main() {
    float *d_matrix;
    size_t pitch;
    cudaMallocPitch(&d_matrix, &pitch, W * sizeof(float), H);
    cudaMemset2D(d_matrix, pitch, 0, W * sizeof(float), H);
    addOne<<<1, 1>>>(d_matrix, pitch);
    cudaError_t error = cudaDeviceSynchronize();
    cudaFree(d_matrix);
    return verdict(error == cudaSuccess);
}
