// One extent, made as for cudaMalloc3D, serves an array's allocation and its copy.
// expect: pitch-too-small
// says: both to the array's allocation and to its copies
#include "buffer.h"

const int W = 100, H = 60, D = 7;

int main() {
    std::vector<float> volume(W * H * D);
#ifdef FIXED
    cudaExtent extent = make_cudaExtent(W, H, D);
#else
    cudaExtent extent = make_cudaExtent(W * sizeof(float), H, D);
#endif
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms upload = {};
    cudaMalloc3DArray(&upload.dstArray, &format, extent);
    upload.srcPtr = make_cudaPitchedPtr(volume.data(), W * sizeof(float), W, H);
    upload.extent = extent;
    upload.kind = cudaMemcpyHostToDevice;
    cudaError_t error = cudaMemcpy3D(&upload); // HERE
    cudaFreeArray(upload.dstArray);
    return verdict(error == cudaSuccess);
}
