// The description was copied from a sample that uses normalized coordinates.
// expect: texture-mismatch
// says: set `normalizedCoords` to 0
#include <cstdio>

const int W = 64, H = 32;

__global__ void sample(cudaTextureObject_t texture, float *out) {
    int x = threadIdx.x, y = blockIdx.x;
    out[y * W + x] = tex2D<float>(texture, x + 0.5f, y + 0.5f); // HERE
}

int main() {
    static float image[H][W];
    image[3][5] = 7;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaArray_t array;
    cudaMallocArray(&array, &format, W, H);
    cudaMemcpy2DToArray(array, 0, 0, image, sizeof image[0], sizeof image[0], H, cudaMemcpyHostToDevice);
    cudaResourceDesc resource = {cudaResourceTypeArray};
    resource.res.array.array = array;
    cudaTextureDesc sampling = {{cudaAddressModeClamp, cudaAddressModeClamp}};
#ifdef FIXED
    sampling.normalizedCoords = 0;
#else
    sampling.normalizedCoords = 1;
#endif
    cudaTextureObject_t texture;
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
    float *out;
    cudaMallocManaged(&out, W * H * sizeof *out);
    sample<<<H, W>>>(texture, out);
    cudaDeviceSynchronize();
    float marked = out[3 * W + 5];
    cudaDestroyTextureObject(texture);
    cudaFree(out);
    cudaFreeArray(array);
    bool right = marked == 7;
    puts(right ? "ok" : "wrong");
    return !right;
}
