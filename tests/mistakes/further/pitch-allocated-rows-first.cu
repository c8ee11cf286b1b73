// cudaMallocPitch is given the rows and then the columns.
// expect: pitch-padding
// says: has the width and the height of its destination exchanged
#include "buffer.h"

const int ROWS = 60, COLUMNS = 100;

int main() {
    static float matrix[ROWS][COLUMNS];
    float *d_matrix;
    size_t pitch;
#ifdef FIXED
    cudaMallocPitch(&d_matrix, &pitch, COLUMNS * sizeof(float), ROWS);
#else
    cudaMallocPitch(&d_matrix, &pitch, ROWS * sizeof(float), COLUMNS);
#endif
    cudaError_t error = cudaMemcpy2D(d_matrix, pitch, matrix, 400, 400, ROWS, cudaMemcpyHostToDevice); // HERE
    cudaFree(d_matrix);
    return verdict(error == cudaSuccess);
}
