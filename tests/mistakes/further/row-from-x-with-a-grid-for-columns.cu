// The kernel takes x for the row, but the grid has its x across the columns.
// expect: partial-result
// says: the grid is for 100 x 60 elements
#include "buffer.h"

const int W = 100, H = 60;

__global__ void twice(const float *in, float *out, int rows, int columns) {
    int row = blockIdx.x * blockDim.x + threadIdx.x, column = blockIdx.y * blockDim.y + threadIdx.y;
    if (row < rows && column < columns) out[row * columns + column] = 2 * in[row * columns + column];
}

int main() {
    Buffer in = ones(W * H), out(W * H);
#ifdef FIXED
    dim3 grid((H + 15) / 16, (W + 15) / 16);
#else
    dim3 grid((W + 15) / 16, (H + 15) / 16);
#endif
    twice<<<grid, dim3(16, 16)>>>(in.data, out.data, H, W); // HERE
    return verdict(out.download().back() == 2);
}
