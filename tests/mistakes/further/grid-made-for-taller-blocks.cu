// The blocks were made smaller, and the number of their rows stayed.
// expect: partial-result
// says: 112 x 32 threads for 100 x 60 elements
#include "buffer.h"

const int W = 100, H = 60;

int main() {
    Buffer in = ones(W * H), out(W * H);
#ifdef FIXED
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
#else
    dim3 block(16, 16), grid((W + 15) / 16, (H + 31) / 32);
#endif
    doubleImage<<<grid, block>>>(in.data, out.data, W, H); // HERE
    return verdict(out.download().back() == 2);
}
