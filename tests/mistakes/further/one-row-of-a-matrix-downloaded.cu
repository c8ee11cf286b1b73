// The size of a square result is worked out from its side alone.
// expect: partial-result
// says: one row of a matrix of 60 x 60
#include "buffer.h"

const int W = 60, H = W;

int main() {
    Buffer in = ones(W * H), out(W * H);
    std::vector<float> result(W * H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    doubleImage<<<grid, block>>>(in.data, out.data, W, H);
#ifdef FIXED
    cudaMemcpy(result.data(), out.data, W * H * sizeof(float), cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(result.data(), out.data, W * sizeof(float), cudaMemcpyDeviceToHost); // HERE
#endif
    return verdict(result.back() == 2);
}
