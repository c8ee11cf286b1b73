// What the programs share that is not their mistake.
#pragma once

#include <cstdio>
#include <vector>

#include <cuda_runtime.h>

inline std::vector<float> multiples_of(float step, size_t count) {
    std::vector<float> values(count);
    for (size_t i = 0; i < count; i++) values[i] = i * step;
    return values;
}

struct Buffer {
    float *data = nullptr;
    size_t count;

    explicit Buffer(size_t count) : count(count) { cudaMalloc(&data, count * sizeof(float)); }
    explicit Buffer(const std::vector<float> &values) : Buffer(values.size()) {
        cudaMemcpy(data, values.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    }
    Buffer(size_t count, float step) : Buffer(multiples_of(step, count)) {}
    Buffer(const Buffer &) = delete;
    ~Buffer() { cudaFree(data); }

    std::vector<float> download() const {
        std::vector<float> values(count);
        cudaMemcpy(values.data(), data, count * sizeof(float), cudaMemcpyDeviceToHost);
        return values;
    }
};

inline Buffer ones(size_t count) { return Buffer(std::vector<float>(count, 1)); }

// A texture object over an array.
struct Image {
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaTextureObject_t texture;

    template <class T>
    Image(const std::vector<T> &texels, size_t width, const cudaTextureDesc &description = {}) {
        cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
        size_t rowBytes = width * sizeof(T), height = texels.size() / width;
        cudaMallocArray(&resource.res.array.array, &format, width, height);
        cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels.data(), rowBytes, rowBytes, height,
                            cudaMemcpyHostToDevice);
        cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    }
    Image(const Image &) = delete;
    ~Image() {
        cudaDestroyTextureObject(texture);
        cudaFreeArray(resource.res.array.array);
    }
};

__global__ void doubleImage(const float *in, float *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    out[y * width + x] = 2 * in[y * width + x];
}

inline int verdict(bool right) {
    puts(right ? "ok" : "wrong");
    return !right;
}

// Launches a kernel with a thread for each element of an image, in which it is to store the element's index.
template <class Kernel, class... More>
int ramps(Kernel kernel, int width, int height, dim3 block, More... more) {
    Buffer out(width * height, 0);
    dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    kernel<<<grid, block>>>(out.data, width, height, more...);
    return verdict(out.download() == multiples_of(1, out.count));
}
