// tex2D takes x and then y, unlike a[row][column].
// expect: texture-mismatch
// says: x and y exchanged
#include "buffer.h"

const int W = 64, H = 24;

__global__ void copy(cudaTextureObject_t texture, float *out) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
    out[row * W + column] = tex2D<float>(texture, column, row);
#else
    out[row * W + column] = tex2D<float>(texture, row, column); // HERE
#endif
}

int main() {
    Image image(multiples_of(1, W * H), W);
    Buffer out(W * H);
    copy<<<dim3(W / 8, H / 8), dim3(8, 8)>>>(image.texture, out.data);
    return verdict(out.download() == multiples_of(1, W * H));
}
