// Edits and tests of a double's high word, as math functions make them, against the same on the host.
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>

enum { RESULTS = 6 };

struct Words {
    int low, high;

    __host__ __device__ Words(double x) {
#ifdef __CUDA_ARCH__
        low = __double2loint(x), high = __double2hiint(x);
#else
        memcpy(&low, &x, sizeof low), memcpy(&high, (char *)&x + sizeof low, sizeof high);
#endif
    }

    __host__ __device__ double with(unsigned new_high) const {
#ifdef __CUDA_ARCH__
        return __hiloint2double(new_high, low);
#else
        return __builtin_bit_cast(double, uint64_t(new_high) << 32 | unsigned(low));
#endif
    }

    __host__ __device__ float as_float() const {
        float x;
        memcpy(&x, &high, sizeof x);
        return x;
    }
};

__host__ __device__ void edit(double x, double y, double *out) {
    Words words(x), other(y);
    unsigned high = words.high;
    out[0] = words.with(((high & 0x800fffff) | 0x3ff00000) - 0x100000);
    out[1] = words.with((high ^ 0x80000001) + unsigned(other.low) * 0x100000);
    out[2] = other.with(high + 1);
    out[3] = (words.high < 0x3ff00000) + 2 * (words.high > 0x3ff00000) + 4 * (high - 1 < 0x7fefffff) +
             8 * (high >= 0x80000001) + 16 * (words.high <= -2) + 32 * (fabsf(words.as_float()) < 4.1917f) +
             64 * !(fabsf(words.as_float()) < INFINITY);
    if (words.high < 0x100000) words = Words(y * 0x1p54);
    out[4] = words.with(words.high & 0x7ff00fff);
    out[5] = words.low;
}

__global__ void edit_all(const double *in, double *out, int count) {
    int i = threadIdx.x;
    if (i < count) edit(in[i], in[count - 1 - i], out + i * RESULTS);
}

int main() {
    const uint32_t highs[] = {0,          1,          0xfffff,    0x100000,   0x3fefffff, 0x3ff00000, 0x3ff00001,
                              0x40862267, 0x40862268, 0x40862269, 0x7f7fffff, 0x7f800000, 0x7f800001, 0x7fefffff,
                              0x7ff00000, 0x80000000, 0x80000001, 0xc0862267, 0xc0862268, 0xfffffffe, 0xffffffff};
    const uint32_t lows[] = {0, 1, 0x80000000, 0xffffffff};
    const int count = sizeof highs / sizeof *highs * 4;
    double *in, *out;
    cudaMallocManaged(&in, count * sizeof *in);
    cudaMallocManaged(&out, count * RESULTS * sizeof *out);
    for (int i = 0; i < count; i++) in[i] = __builtin_bit_cast(double, uint64_t(highs[i / 4]) << 32 | lows[i % 4]);
    edit_all<<<1, 128>>>(in, out, count);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int i = 0; i < count; i++) {
        double expected[RESULTS];
        edit(in[i], in[count - 1 - i], expected);
        for (int k = 0; k < RESULTS; k++) {
            if (memcmp(&expected[k], &out[i * RESULTS + k], sizeof(double)) == 0) continue;
            printf("result %d of %a is %a, not %a\n", k, in[i], out[i * RESULTS + k], expected[k]);
            wrong++;
        }
    }
    return wrong != 0;
}
