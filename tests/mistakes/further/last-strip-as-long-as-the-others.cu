// The strips are rounded up, and the last is not shortened.
// expect: out-of-bounds
// says: shorten the last piece
#include "buffer.h"

const int N = 1001, EACH = (N + 3) / 4;

__global__ void twice(float *strip) { strip[threadIdx.x] *= 2; } // HERE

int main() {
    Buffer data = ones(N);
    for (int first = 0; first < N; first += EACH) {
#ifdef FIXED
        int count = min(EACH, N - first);
#else
        int count = EACH;
#endif
        twice<<<1, count>>>(data.data + first);
    }
    return verdict(data.download().back() == 2);
}
