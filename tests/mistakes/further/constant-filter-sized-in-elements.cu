// The taps of a filter are sent to constant memory by their count.
// expect: partial-result
// says: is the variable
#include "buffer.h"

const int W = 100, H = 60, TAPS = 9;

__constant__ float taps[TAPS];

__global__ void filter(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    float sum = 0;
    for (int i = 0; i < TAPS; i++) sum += taps[i] * in[y * width + min(x + i, width - 1)];
    out[y * width + x] = sum;
}

int main() {
    Buffer in = ones(W * H), out(W * H);
    std::vector<float> weights(TAPS, 1);
#ifdef FIXED
    cudaMemcpyToSymbol(taps, weights.data(), TAPS * sizeof(float));
#else
    cudaMemcpyToSymbol(taps, weights.data(), TAPS); // HERE
#endif
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    filter<<<grid, block>>>(in.data, out.data, W, H);
    return verdict(out.download().back() == TAPS);
}
