// Each kernel is told the sides of a whole image, and is right to have fewer threads.
#include "buffer.h"

const dim3 BLOCK(16, 16);

__global__ void sumWindows(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width - 4 || y >= height - 4) return;
    float sum = 0;
    for (int i = 0; i < 25; i++) sum += in[(y + i / 5) * width + x + i % 5];
    out[y * width + x] = sum;
}

__global__ void halve(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width / 2 && y < height / 2) out[y * width + x] = in[2 * y * width + 2 * x];
}

static bool corner_in_place() {
    Buffer image = ones(256 * 128);
    doubleImage<<<dim3(4, 4), BLOCK>>>(image.data, image.data, 256, 128);
    std::vector<float> result = image.download();
    return result[63] == 2 && result[64] == 1;
}

// The windows that fit happen to fill whole blocks.
static bool valid_windows(int width, int height) {
    Buffer in = ones(width * height), out(width * height, 0);
    sumWindows<<<dim3((width - 4) / 16, (height - 4) / 16), BLOCK>>>(in.data, out.data, width, height);
    return out.download()[0] == 25;
}

static bool smaller_copy() {
    Buffer in(128 * 64, 1), out(128 * 64);
    halve<<<dim3(4, 2), BLOCK>>>(in.data, out.data, 128, 64);
    return out.download()[1] == 2;
}

static bool lower_half_on_the_host() {
    const int width = 96, height = 128, count = width * height;
    Buffer in = ones(count);
    float *out;
    cudaMallocManaged(&out, count * sizeof(float));
    doubleImage<<<dim3(6, 4), BLOCK>>>(in.data, out, width, height);
    cudaDeviceSynchronize();
    for (int i = count / 2; i < count; i++) out[i] = 3;
    bool right = out[count / 2 - 1] == 2;
    cudaFree(out);
    return right;
}

int main() {
    return verdict(corner_in_place() && valid_windows(100, 68) && valid_windows(260, 132) && smaller_copy() &&
                   lower_half_on_the_host());
}
