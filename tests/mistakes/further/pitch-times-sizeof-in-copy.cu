// The returned pitch is taken for a count of elements, and multiplied again.
// expect: copy-out-of-bounds
// says: in bytes already
#include "buffer.h"

const int W = 50, H = 40;

int main() {
    std::vector<float> in(W * H, 2), out(W * H);
    float *d_image;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_image, &pitch, rowBytes, H);
#ifdef FIXED
    cudaMemcpy2D(d_image, pitch, in.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
#else
    cudaMemcpy2D(d_image, pitch * sizeof(float), in.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice); // HERE
#endif
    cudaMemcpy2D(out.data(), rowBytes, d_image, pitch, rowBytes, H, cudaMemcpyDeviceToHost);
    cudaFree(d_image);
    return verdict(out == in);
}
