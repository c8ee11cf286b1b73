// The device has room for the remainder of equal strips, but the host works it out: at any time, and in any memory.
#include "buffer.h"

const int N = 1003, EACH = N / 4, DONE = 4 * EACH;

__global__ void multiples(float *data, int first, int count, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) data[i] = factor * (first + i);
}

static void launch_strips(float *data, float factor) {
    for (int first = 0; first < DONE; first += EACH) multiples<<<2, 128>>>(data + first, first, EACH, factor);
    cudaDeviceSynchronize();
}

static void fetch_strips(float *result, float factor) {
    Buffer device(N);
    launch_strips(device.data, factor);
    for (int first = 0; first < DONE; first += EACH)
        cudaMemcpy(result + first, device.data + first, EACH * sizeof(float), cudaMemcpyDeviceToHost);
}

static void fetch_all(float *result, float factor) {
    Buffer device(N);
    launch_strips(device.data, factor);
    cudaMemcpy(result, device.data, N * sizeof(float), cudaMemcpyDeviceToHost);
}

static void finish(float *result, float factor) {
    for (int i = DONE; i < N; i++) result[i] = factor * i;
}

static bool is_right(const float *result, float factor) {
    for (int i = 0; i < N; i++)
        if (result[i] != factor * i) return false;
    return true;
}

static bool works(void (*before)(float *, float), void (*after)(float *, float), float *result, float factor) {
    before(result, factor);
    after(result, factor);
    return is_right(result, factor);
}

int main() {
    bool right = true;
    // With a factor of 0 the host leaves no trace, and clears what it finished in the static array.
    for (float factor : {2, 0}) {
        std::vector<float> early(N), late(N), whole(N), registered(N);
        static float lasting[N];
        float local[N], *pinned, *managed[2];
        cudaMallocHost(&pinned, sizeof local);
        for (float *&memory : managed) cudaMallocManaged(&memory, sizeof local);
        right &= works(finish, fetch_strips, early.data(), factor) && works(finish, launch_strips, managed[0], factor);
        for (float *result : {late.data(), lasting, local, pinned}) right &= works(fetch_strips, finish, result, factor);
        right &= works(fetch_all, finish, whole.data(), factor) && works(launch_strips, finish, managed[1], factor);

        cudaHostRegister(registered.data(), sizeof local, 0);
        fetch_strips(registered.data(), factor);
        cudaHostUnregister(registered.data());
        finish(registered.data(), factor);
        right &= is_right(registered.data(), factor);

        cudaFreeHost(pinned);
        for (float *memory : managed) cudaFree(memory);
    }
    return verdict(right);
}
