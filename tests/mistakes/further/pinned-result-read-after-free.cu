// The host reads a pinned buffer after it has freed it.
// expect: use-after-free
#include "buffer.h"

int main() {
    int *result;
    cudaMallocHost(&result, sizeof *result);
    *result = 1;
#ifdef FIXED
    bool ok = *result == 1;
    cudaFreeHost(result);
#else
    cudaFreeHost(result);
    bool ok = *result == 1; // HERE
#endif
    return verdict(ok);
}
