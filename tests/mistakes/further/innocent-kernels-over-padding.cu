// Nothing is wrong: kernels copy and scale whole rows with their padding, and finish each row's last vector.
// expect: none
#include "buffer.h"

const int W = 37, H = 9;

__global__ void copyAll(const float *in, float *out, int count) {
    for (int i = threadIdx.x; i < count; i += blockDim.x) out[i] = in[i];
}

__global__ void scaleAll(float *m, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) m[i] *= 2;
}

__global__ void addVectors(float *m, size_t pitch) {
    if (4 * threadIdx.x >= W) return;
    float4 *v = (float4 *)((char *)m + blockIdx.x * pitch) + threadIdx.x;
    *v = make_float4(v->x + 1, v->y + 1, v->z + 1, v->w + 1);
}

int main() {
    std::vector<float> host(W * H, 3);
    float *d_a, *d_b, *d_flat;
    size_t pitch, rowBytes = W * sizeof(float);
    cudaMallocPitch(&d_a, &pitch, rowBytes, H);
    cudaMallocPitch(&d_b, &pitch, rowBytes, H);
    cudaMalloc(&d_flat, pitch * H);
    int count = pitch * H / sizeof(float);
    cudaMemcpy2D(d_a, pitch, host.data(), rowBytes, rowBytes, H, cudaMemcpyHostToDevice);
    copyAll<<<1, 96>>>(d_a, d_flat, count);
    addVectors<<<H, 16>>>(d_a, pitch);
    copyAll<<<1, 96>>>(d_a, d_b, count);
    scaleAll<<<(count + 99) / 100, 100>>>(d_b, count);
    std::vector<float> padded(count);
    cudaMemcpy(padded.data(), d_flat, pitch * H, cudaMemcpyDeviceToHost);
    cudaMemcpy(padded.data(), d_b, pitch * H, cudaMemcpyDeviceToHost);
    cudaMemcpy2D(host.data(), sizeof(float), d_b, pitch + sizeof(float), sizeof(float), H, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_flat);
    return verdict(padded[W - 1] == 8 && host[H - 1] == 8);
}
