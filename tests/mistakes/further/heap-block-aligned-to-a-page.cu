// A kernel asks its heap for more alignment than heddle's has.
// expect: unsupported
// says: aligned to more than 512 bytes
#include "buffer.h"

#ifdef FIXED
const size_t ALIGNMENT = 256;
#else
const size_t ALIGNMENT = 4096;
#endif

__global__ void misalignment(float *out) {
    void *block = __nv_aligned_device_malloc(64, ALIGNMENT); // HERE
    *out = (size_t)block % ALIGNMENT;
    free(block);
}

int main() {
    Buffer out = ones(1);
    misalignment<<<1, 1>>>(out.data);
    return verdict(out.download()[0] == 0);
}
