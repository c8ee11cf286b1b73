// The last two arguments of cudaMemset are exchanged.
// expect: fill-value
// says: it sets 0 bytes to 400
#include "buffer.h"

int main() {
    Buffer sums = ones(100);
#ifdef FIXED
    cudaMemset(sums.data, 0, 100 * sizeof(float));
#else
    cudaMemset(sums.data, 100 * sizeof(float), 0); // HERE
#endif
    return verdict(sums.download().back() == 0);
}
