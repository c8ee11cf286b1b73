// Only the first row of the host's matrix is input. Kernels make the others, and then read them all.
#include "buffer.h"

__global__ void march(float *rows, int width, int y) { rows[y * width + threadIdx.x] = rows[(y - 1) * width + threadIdx.x] + 1; }

static bool works(int width, int height) {
    std::vector<float> host(width * height, 1);
    Buffer rows(host.size()), out(host.size());
    cudaMemcpy(rows.data, host.data(), width * sizeof(float), cudaMemcpyHostToDevice);
    for (int y = 1; y < height; y++) march<<<1, width>>>(rows.data, width, y);
    doubleImage<<<height, width>>>(rows.data, out.data, width * height, 1);
    return out.download().back() == 2 * height;
}

int main() { return verdict(works(32, 32) && works(100, 4)); }
