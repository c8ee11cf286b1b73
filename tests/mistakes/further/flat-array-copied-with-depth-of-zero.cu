// The extent that allocated a 2D array serves its copy too.
// expect: partial-result
// says: its extent has a depth of 0
#include "buffer.h"

const int W = 20, H = 10;

int main() {
    std::vector<float> in(W * H, 2), out(W * H);
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMemcpy3DParms upload = {};
    upload.extent = make_cudaExtent(W, H, 0);
    cudaMalloc3DArray(&upload.dstArray, &format, upload.extent);
#ifdef FIXED
    upload.extent.depth = 1;
#endif
    upload.srcPtr = make_cudaPitchedPtr(in.data(), W * sizeof(float), W, H);
    upload.kind = cudaMemcpyHostToDevice;
    cudaMemcpy3D(&upload); // HERE
    cudaMemcpy2DFromArray(out.data(), W * sizeof(float), upload.dstArray, 0, 0, W * sizeof(float), H, cudaMemcpyDeviceToHost);
    cudaFreeArray(upload.dstArray);
    return verdict(out == in);
}
