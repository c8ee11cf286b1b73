// A transpose, a turn past the edges, a zoom from the corner and a table of small values.
#include "buffer.h"

const int W = 64, H = 24;

__global__ void transpose(cudaTextureObject_t image, float *out) {
    out[blockIdx.x * H + threadIdx.x] = tex2D<float>(image, blockIdx.x, threadIdx.x);
}

__global__ void turn(cudaTextureObject_t image, float *out) {
    float x = threadIdx.x - W / 2.0f, y = blockIdx.x - H / 2.0f;
    out[blockIdx.x * W + threadIdx.x] = tex2D<float>(image, W / 2 - y, H / 2 + x);
}

__global__ void zoom(cudaTextureObject_t image, float *out) {
    out[blockIdx.x * W + threadIdx.x] = tex2D<float>(image, threadIdx.x / 32.0f, blockIdx.x / 32.0f);
}

__global__ void lookUp(cudaTextureObject_t table, float *out) {
    out[threadIdx.x] = tex2D<float>(table, threadIdx.x * threadIdx.x % 61 / 61.0f, 0);
}

int main() {
    Image image(std::vector<float>(W * H, 3), W);
    Buffer out(W * H);
    transpose<<<W, H>>>(image.texture, out.data);
    turn<<<H, W>>>(image.texture, out.data);
    zoom<<<H, W>>>(image.texture, out.data);
    lookUp<<<1, W>>>(image.texture, out.data);
    return verdict(out.download().back() == 3);
}
