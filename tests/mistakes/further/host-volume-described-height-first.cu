// The host's pitched pointer has its last two fields exchanged.
// expect: copy-out-of-bounds
// says: slices were stepped by 100 rows
#include "buffer.h"

const int W = 100, H = 60, D = 7;

int main() {
    std::vector<float> volume(W * H * D, 1);
    cudaExtent extent = make_cudaExtent(W * sizeof(float), H, D);
    cudaPitchedPtr d_volume;
    cudaMalloc3D(&d_volume, extent);
    cudaMemcpy3DParms upload = {};
#ifdef FIXED
    upload.srcPtr = make_cudaPitchedPtr(volume.data(), W * sizeof(float), W, H);
#else
    upload.srcPtr = make_cudaPitchedPtr(volume.data(), W * sizeof(float), H, W);
#endif
    upload.dstPtr = d_volume;
    upload.extent = extent;
    upload.kind = cudaMemcpyHostToDevice;
    cudaError_t error = cudaMemcpy3D(&upload); // HERE
    cudaFree(d_volume.ptr);
    return verdict(error == cudaSuccess);
}
