// One slice is downloaded with the extent of the whole volume.
// expect: copy-out-of-bounds
// says: room for exactly one slice
#include "buffer.h"

const int W = 20, H = 10, D = 6;

int main() {
    std::vector<float> slice(W * H);
    cudaMemcpy3DParms copy = {};
    copy.extent = make_cudaExtent(W * sizeof(float), H, D);
    cudaMalloc3D(&copy.srcPtr, copy.extent);
    cudaMemset3D(copy.srcPtr, 0, copy.extent);
    copy.srcPos = make_cudaPos(0, 0, 3);
    copy.dstPtr = make_cudaPitchedPtr(slice.data(), W * sizeof(float), W, H);
#ifdef FIXED
    copy.extent.depth = 1;
#endif
    copy.kind = cudaMemcpyDeviceToHost;
    cudaError_t error = cudaMemcpy3D(&copy); // HERE
    cudaFree(copy.srcPtr.ptr);
    return verdict(error == cudaSuccess);
}
