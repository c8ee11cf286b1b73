// The grid is written in matrix order, rows first, while the kernel takes x for the column.
// expect: partial-result
// says: let the grid's x span the columns
#include "buffer.h"

const int ROWS = 60, COLUMNS = 100;

__global__ void identity(float *matrix, size_t pitch, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < columns && y < rows) ((float *)((char *)matrix + y * pitch))[x] = x == y ? 1 : -1;
}

int main() {
    static float matrix[ROWS][COLUMNS];
    float *d_matrix;
    size_t pitch;
    cudaMallocPitch(&d_matrix, &pitch, sizeof matrix[0], ROWS);
#ifdef FIXED
    dim3 grid((COLUMNS + 15) / 16, (ROWS + 15) / 16);
#else
    dim3 grid((ROWS + 15) / 16, (COLUMNS + 15) / 16);
#endif
    identity<<<grid, dim3(16, 16)>>>(d_matrix, pitch, ROWS, COLUMNS); // HERE
    cudaMemcpy2D(matrix, sizeof matrix[0], d_matrix, pitch, sizeof matrix[0], ROWS, cudaMemcpyDeviceToHost);
    cudaFree(d_matrix);
    return verdict(matrix[0][COLUMNS - 1] == -1);
}
