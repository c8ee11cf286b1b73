// Values wider than a byte that a fill gives exactly, a marker, and a fill of nothing.
#include "buffer.h"

const int N = 255;

int main() {
    char *d_bytes;
    cudaMalloc(&d_bytes, N);
    for (int value : {-1, -128, 0xffff, 0x7f7f, int(0xdeadbeef), int(0x80808080), 0x3f3f3f3f})
        cudaMemset(d_bytes, value, N);
    cudaMemset(d_bytes, 0xff, 0);
    int first;
    cudaMemcpy(&first, d_bytes, sizeof first, cudaMemcpyDeviceToHost);
    cudaFree(d_bytes);
    return verdict(first == 0x3f3f3f3f);
}
