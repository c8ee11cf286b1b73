// A difference reads its right neighbour in the last column too. The image is large enough for check's quick paths.
// expect: pitch-padding
// says: column 300, in the padding
#include "buffer.h"

const int W = 300, H = 100;

__global__ void difference(const float *in, size_t pitch, float *out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= W || y >= H) return;
    const float *row = (const float *)((const char *)in + y * pitch);
#ifdef FIXED
    int right = min(x + 1, W - 1);
#else
    int right = x + 1;
#endif
    out[y * W + x] = row[right] - row[x]; // HERE
}

int main() {
    std::vector<float> image(W * H, 1);
    float *d_in, *d_out;
    size_t pitch;
    cudaMallocPitch(&d_in, &pitch, W * sizeof(float), H);
    cudaMalloc(&d_out, W * H * sizeof(float));
    cudaMemcpy2D(d_in, pitch, image.data(), W * sizeof(float), W * sizeof(float), H, cudaMemcpyHostToDevice);
    difference<<<dim3((W + 15) / 16, (H + 15) / 16), dim3(16, 16)>>>(d_in, pitch, d_out);
    cudaMemcpy(image.data(), d_out, W * H * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(image.back() == 0);
}
