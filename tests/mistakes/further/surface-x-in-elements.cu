// The x of a surface call counts bytes.
// expect: misaligned
// says: x counts bytes
#include "buffer.h"

const int W = 40, H = 24;

__global__ void paint(cudaSurfaceObject_t surface) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
    if (x < W && y < H) surf2Dwrite(float(x + y), surface, x * sizeof(float), y);
#else
    if (x < W && y < H) surf2Dwrite(float(x + y), surface, x, y); // HERE
#endif
}

int main() {
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeArray;
    cudaMallocArray(&resource.res.array.array, &format, W, H, cudaArraySurfaceLoadStore);
    cudaSurfaceObject_t surface;
    cudaCreateSurfaceObject(&surface, &resource);
    paint<<<dim3(3, 2), dim3(16, 16)>>>(surface);
    static float image[H][W];
    cudaMemcpy2DFromArray(image, sizeof image[0], resource.res.array.array, 0, 0, sizeof image[0], H,
                          cudaMemcpyDeviceToHost);
    cudaDestroySurfaceObject(surface);
    cudaFreeArray(resource.res.array.array);
    return verdict(image[5][30] == 35);
}
