// A pitched allocation is the program's to use, padding and all.
#include "buffer.h"

typedef unsigned char u8;

struct Pitched {
    u8 *data;
    size_t pitch;
    Pitched(size_t width, size_t height) { cudaMallocPitch(&data, &pitch, width, height); }
    ~Pitched() { cudaFree(data); }
};

// Each thread has so many bytes of a row, and only the first is compared with the width.
__global__ void fillRuns(u8 *image, size_t pitch, int width, int each) {
    int x = (blockIdx.x * blockDim.x + threadIdx.x) * each;
    for (int i = 0; i < each && x < width; i++) image[blockIdx.y * pitch + x + i] = 7;
}

static bool holds_sevens(const u8 *image, size_t pitch, size_t width, size_t height) {
    std::vector<u8> rows(width * height);
    cudaMemcpy2D(rows.data(), width, image, pitch, width, height, cudaMemcpyDeviceToHost);
    return rows == std::vector<u8>(rows.size(), 7);
}

static bool flat_scratch() {
    Pitched scratch(400, 64);
    std::vector<u8> in(50 * 400, 7), out(in.size());
    cudaMemcpy(scratch.data, in.data(), in.size(), cudaMemcpyHostToDevice);
    cudaMemcpy(out.data(), scratch.data, out.size(), cudaMemcpyDeviceToHost);
    return out == in;
}

// As in I420, where chroma has half the width and half the pitch.
static bool chroma_planes() {
    Pitched frame(320, 72);
    u8 *chroma = frame.data + 48 * frame.pitch;
    fillRuns<<<dim3(5, 48), 32>>>(chroma, frame.pitch / 2, 160, 1);
    return holds_sevens(chroma, frame.pitch / 2, 160, 48);
}

static bool host_rows_aligned_to_64() {
    Pitched image(100, 40);
    std::vector<u8> rows(128 * 40, 7);
    cudaMemcpy2D(image.data, image.pitch, rows.data(), 128, 128, 40, cudaMemcpyHostToDevice);
    return holds_sevens(image.data, image.pitch, 100, 40);
}

static bool rows_rounded_up(int blocks, int guard, int each) {
    Pitched image(99, 20);
    fillRuns<<<dim3(blocks, 20), 16>>>(image.data, image.pitch, guard, each);
    return holds_sevens(image.data, image.pitch, 99, 20);
}

// The larger volume has been used to its end, or not.
static bool smaller_volume(bool was_used) {
    cudaPitchedPtr large;
    cudaExtent extent = make_cudaExtent(64, 32, 16);
    cudaMalloc3D(&large, extent);
    if (was_used) cudaMemset3D(large, 0, extent);
    std::vector<u8> in(30 * 20 * 10, 7), out(in.size());
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = make_cudaPitchedPtr(in.data(), 30, 30, 20);
    copy.dstPtr = make_cudaPitchedPtr(large.ptr, large.pitch, 30, 20);
    copy.extent = make_cudaExtent(30, 20, 10);
    copy.kind = cudaMemcpyDefault;
    if (was_used)
        cudaMemcpy3D(&copy);
    else
        fillRuns<<<dim3(1, 20 * 10), 32>>>((u8 *)large.ptr, large.pitch, 30, 1);
    copy.srcPtr = copy.dstPtr;
    copy.dstPtr = make_cudaPitchedPtr(out.data(), 30, 30, 20);
    cudaMemcpy3D(&copy);
    cudaFree(large.ptr);
    return out == in;
}

int main() {
    return verdict(flat_scratch() && chroma_planes() && host_rows_aligned_to_64() && rows_rounded_up(7, 7 * 16, 1) &&
                   rows_rounded_up(1, 99, 8) && smaller_volume(true) && smaller_volume(false));
}
