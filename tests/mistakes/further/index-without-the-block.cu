// A kernel that was written for one block is launched with several.
// expect: partial-result
// says: x comes to `threadIdx.x`
#include "buffer.h"

const int N = 1000;

__global__ void twice(const float *in, float *out, int n) {
#ifdef FIXED
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#else
    int i = threadIdx.x;
#endif
    if (i < n) out[i] = 2 * in[i]; // HERE
}

int main() {
    Buffer in = ones(N), out(N);
    twice<<<(N + 255) / 256, 256>>>(in.data, out.data, N);
    return verdict(out.download().back() == 2);
}
