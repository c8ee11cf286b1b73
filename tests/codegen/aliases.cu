// Accesses move past each other while a kernel's pointers lead to different allocations, and stay in order when they do
// not.
#include <cstdio>
#include <vector>

const int THREADS = 100, ROW = 12, WORDS = THREADS * ROW + 1;

// Each thread keeps to its own row, wherever the pointers lead.
struct SumInPlace {
    __host__ __device__ static void run(const unsigned *in, unsigned *out, int length) {
        for (int k = 0; k < length; k++) out[2] = out[2] * 3 + in[k % ROW];
    }
};

struct ScaleByFirst {
    __host__ __device__ static void run(const unsigned *in, unsigned *out, int length) {
        for (int k = 0; k < length; k++) out[k % (ROW - 1)] += in[3] * k;
    }
};

struct Shift {
    __host__ __device__ static void run(const unsigned *in, unsigned *out, int) {
        for (int k = 0; k < 8; k++) out[k] = in[k] * 7 + in[k + 2];
    }
};

struct LoadAgain {
    __host__ __device__ static void run(const unsigned *in, unsigned *out, int) {
        out[1] = in[1] + in[2];
        if (in[2] % 3) out[2] = in[1] * in[2];
        out[3] = in[1] - in[2];
    }
};

struct ChooseTarget {
    __host__ __device__ static void run(const unsigned *in, unsigned *out, int length) {
        unsigned *to = out;
        for (int k = 0; k < length; k++) {
            to[1] += in[1] + k;
            if (k == 70) to = const_cast<unsigned *>(in);
        }
    }
};

template <class Work> __global__ void on_rows(const unsigned *in, unsigned *out, int length) {
    Work::run(in + threadIdx.x * ROW, out + threadIdx.x * ROW, length);
}

template <class Work> int failures(unsigned *const device[2]) {
    const int length = 101;
    const struct {
        int buffer, offset;
    } outputs[] = {{1, 0}, {0, 0}, {0, 1}, {1, 0}};
    int failed = 0;
    for (auto [buffer, offset] : outputs) {
        std::vector<unsigned> host[2], got(WORDS);
        for (int b = 0; b < 2; b++) {
            for (int i = 0; i < WORDS; i++) host[b].push_back((i + b) * 2654435761U);
            cudaMemcpy(device[b], host[b].data(), WORDS * sizeof(unsigned), cudaMemcpyHostToDevice);
        }
        for (int t = 0; t < THREADS; t++) Work::run(&host[0][t * ROW], &host[buffer][t * ROW + offset], length);
        on_rows<Work><<<1, THREADS>>>(device[0], device[buffer] + offset, length);
        for (int b = 0; b < 2; b++) {
            if (cudaMemcpy(got.data(), device[b], WORDS * sizeof(unsigned), cudaMemcpyDeviceToHost) == cudaSuccess &&
                got == host[b])
                continue;
            printf("%s: wrong with the output in buffer %d at %d\n", __PRETTY_FUNCTION__, buffer, offset);
            failed++;
        }
    }
    return failed;
}

int main() {
    unsigned *device[2];
    for (unsigned *&buffer : device) cudaMalloc(&buffer, WORDS * sizeof(unsigned));
    return failures<SumInPlace>(device) + failures<ScaleByFirst>(device) + failures<Shift>(device) +
               failures<LoadAgain>(device) + failures<ChooseTarget>(device) !=
           0;
}
