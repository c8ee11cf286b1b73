// Without an array, the extent of a 3D copy counts bytes.
// expect: partial-result
// says: the width should be 80 bytes
#include "buffer.h"

const int W = 20, H = 10, D = 5;

__global__ void twice(cudaPitchedPtr volume) {
    float *row = (float *)((char *)volume.ptr + (blockIdx.y * H + blockIdx.x) * volume.pitch);
    row[threadIdx.x] *= 2;
}

int main() {
    std::vector<float> voxels(W * H * D, 3);
    cudaPitchedPtr host = make_cudaPitchedPtr(voxels.data(), W * sizeof(float), W, H), volume;
    cudaMalloc3D(&volume, make_cudaExtent(W * sizeof(float), H, D));
    cudaMemcpy3DParms up = {}, down = {};
    up.srcPtr = down.dstPtr = host;
    up.dstPtr = down.srcPtr = volume;
#ifdef FIXED
    up.extent = down.extent = make_cudaExtent(W * sizeof(float), H, D);
#else
    up.extent = down.extent = make_cudaExtent(W, H, D);
#endif
    up.kind = down.kind = cudaMemcpyDefault;
    cudaMemcpy3D(&up); // HERE
    twice<<<dim3(H, D), W>>>(volume);
    cudaMemcpy3D(&down); // HERE
    cudaFree(volume.ptr);
    return verdict(voxels.back() == 6);
}
