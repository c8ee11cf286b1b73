// The storage of a vector of vectors is uploaded as if it held the numbers.
// expect: row-pointers
#include "buffer.h"

const int W = 30, H = 6;

int main() {
    std::vector<std::vector<float>> rows(H, std::vector<float>(W, 1));
    float *d_m;
    cudaMalloc(&d_m, W * H * sizeof(float));
    bool ok = true;
#ifdef FIXED
    for (int y = 0; y < H; y++)
        ok &= !cudaMemcpy(d_m + y * W, rows[y].data(), W * sizeof(float), cudaMemcpyHostToDevice);
#else
    ok = !cudaMemcpy(d_m, rows.data(), W * H * sizeof(float), cudaMemcpyHostToDevice); // HERE
#endif
    cudaFree(d_m);
    return verdict(ok);
}
