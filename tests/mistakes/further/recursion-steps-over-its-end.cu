// An odd number never comes to 0 in steps of two.
// expect: stack-overflow
#include "buffer.h"

__device__ __noinline__ float halves(int n) {
#ifdef FIXED
    if (n <= 0) return 0;
#else
    if (n == 0) return 0; // HERE
#endif
    return sqrtf(halves(n - 2) + n); // HERE
}

__global__ void nest(float *out, int n) { *out = halves(n); }

int main() {
    Buffer out(1);
    nest<<<1, 1>>>(out.data, 1);
    return verdict(out.download()[0] == 1);
}
