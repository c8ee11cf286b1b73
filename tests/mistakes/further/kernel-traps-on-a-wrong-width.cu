// The kernel refuses rows that are not whole vectors.
// expect: trap
#include "buffer.h"

__global__ void clearRow(float *row, int width) {
    if (width % 4) __trap(); // HERE
    row[threadIdx.x] = 0;
}

int main() {
#ifdef FIXED
    const int width = 32;
#else
    const int width = 30;
#endif
    Buffer row = ones(width);
    clearRow<<<1, width>>>(row.data, width);
    return verdict(row.download().back() == 0);
}
