// The slice pitch is worked out from the wrong side of the volume, so slices overlap.
// expect: race
// says: the pitch times the depth
#include "buffer.h"

const int W = 100, H = 60, D = 7;

__global__ void brighten(cudaPitchedPtr volume) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H) return;
#ifdef FIXED
    size_t slicePitch = volume.pitch * H;
#else
    size_t slicePitch = volume.pitch * D;
#endif
    for (int z = 0; z < D; z++) {
        float *row = (float *)((char *)volume.ptr + z * slicePitch + y * volume.pitch);
        row[x] += 1; // HERE
    }
}

int main() {
    cudaExtent extent = make_cudaExtent(W * sizeof(float), H, D);
    cudaPitchedPtr d_volume;
    cudaMalloc3D(&d_volume, extent);
    cudaMemset3D(d_volume, 0, extent);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    brighten<<<grid, block>>>(d_volume);
    float last;
    cudaMemcpy(&last, (char *)d_volume.ptr + (D * H - 1) * d_volume.pitch, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(d_volume.ptr);
    return verdict(last == 1);
}
