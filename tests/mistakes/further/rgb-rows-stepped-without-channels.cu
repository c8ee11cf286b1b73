// Only the column is multiplied by the number of channels.
// expect: partial-result
// says: stepped by 100 bytes, but each has 300
#include "buffer.h"

const int W = 100, H = 60;

__global__ void invert(const unsigned char *in, unsigned char *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
#ifdef FIXED
    int i = (y * width + x) * 3;
#else
    int i = y * width + x * 3;
#endif
    for (int c = 0; c < 3; c++) out[i + c] = 255 - in[i + c]; // HERE
}

int main() {
    std::vector<unsigned char> in(W * H * 3, 1), out(W * H * 3);
    unsigned char *d_in, *d_out;
    cudaMalloc(&d_in, in.size() * sizeof(unsigned char));
    cudaMalloc(&d_out, out.size() * sizeof(unsigned char));
    cudaMemcpy(d_in, in.data(), in.size() * sizeof(unsigned char), cudaMemcpyHostToDevice);
    dim3 block(16, 16), grid((W + 15) / 16, (H + 15) / 16);
    invert<<<grid, block>>>(d_in, d_out, W, H);
    cudaMemcpy(out.data(), d_out, out.size() * sizeof(unsigned char), cudaMemcpyDeviceToHost);
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(out.back() == 254);
}
