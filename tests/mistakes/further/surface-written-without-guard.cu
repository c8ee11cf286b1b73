// The grid is rounded up, and the spare threads write too.
// expect: out-of-bounds
// says: writes outside a surface
#include "buffer.h"

const int W = 100, H = 60;

__global__ void paint(cudaSurfaceObject_t surface) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
    if (x >= W || y >= H) return;
#endif
    surf2Dwrite(1.0f, surface, x * sizeof(float), y); // HERE
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, W, H, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    paint<<<grid, block>>>(surface);
    cudaError_t error = cudaDeviceSynchronize();
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
    return verdict(error == cudaSuccess);
}
