// A registered buffer is changed while its asynchronous upload has not been waited for.
// expect: stream-race
#include "buffer.h"

int main() {
    std::vector<int> host(1000, 1);
    int first = 0, *d_v;
    size_t bytes = host.size() * sizeof(int);
    cudaHostRegister(host.data(), bytes, 0);
    cudaMalloc(&d_v, bytes);
    cudaMemcpyAsync(d_v, host.data(), bytes, cudaMemcpyHostToDevice); // HERE
#ifdef FIXED
    cudaDeviceSynchronize();
#endif
    host[0] = 2;
    cudaMemcpy(&first, d_v, sizeof first, cudaMemcpyDeviceToHost);
    cudaHostUnregister(host.data());
    cudaFree(d_v);
    return verdict(first == 1);
}
