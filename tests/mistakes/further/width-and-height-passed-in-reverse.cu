// The launch gives the height first, and the grid keeps every thread inside the buffer.
// expect: partial-result
// says: keeps x below 48 and y below 80
#include "buffer.h"

const int W = 80, H = 48;

int main() {
    Buffer in = ones(W * H), out(W * H);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
#ifdef FIXED
    doubleImage<<<grid, block>>>(in.data, out.data, W, H);
#else
    doubleImage<<<grid, block>>>(in.data, out.data, H, W); // HERE
#endif
    return verdict(out.download().back() == 2);
}
