// The table of indices is allocated, and left as it is.
// expect: uninitialized
// says: goes into an address
#include "buffer.h"

__global__ void gather(const float *in, const float *places, float *out) {
    out[threadIdx.x] = in[(int)places[threadIdx.x] & 31]; // HERE
}

int main() {
#ifdef FIXED
    Buffer places(32, 1);
#else
    Buffer places(32);
#endif
    Buffer in(32, 2), out(32);
    gather<<<1, 32>>>(in.data, places.data, out.data);
    return verdict(out.download() == in.download());
}
