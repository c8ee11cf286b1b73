// Each way in which the compiler treats memory, in several block shapes, against the same code run on the host.
#include <cstdint>
#include <cstdio>
#include <sys/mman.h>
#include <vector>

#define BOTH __host__ __device__
#define PATTERN(Name)                                                                                                  \
    struct Name {                                                                                                      \
        static constexpr const char *name = #Name;                                                                     \
        BOTH static void run(int x, int y, int i, int width, const uint32_t *in, uint32_t *out);                       \
    };                                                                                                                 \
    BOTH void Name::run(int x, int y, int i, int width, const uint32_t *in, uint32_t *out)

const int WIDTH = 77, HEIGHT = 19, WORDS_EACH = 8, WORDS = WIDTH * HEIGHT * WORDS_EACH;

template <class T> BOTH const T *as(const uint32_t *words) { return reinterpret_cast<const T *>(words); }
template <class T> BOTH T *as(uint32_t *words) { return reinterpret_cast<T *>(words); }
BOTH int clamp(int x, int last) { return x < 0 ? 0 : x > last ? last : x; }

BOTH uint32_t add_atomically(uint32_t *to, uint32_t amount) {
#ifdef __CUDA_ARCH__
    return atomicAdd(to, amount);
#else
    return (*to += amount) - amount;
#endif
}

BOTH void raise_atomically(int *to, int value) {
#ifdef __CUDA_ARCH__
    atomicMax(to, value);
#else
    if (value > *to) *to = value;
#endif
}

PATTERN(Stencil) {
    if (x > 0 && y > 0 && in[i] % 5) out[i] = in[i - 1] + 2 * in[i] + 3 * in[i + 1] + in[i - width] + in[y];
}

PATTERN(LastWords) {
    out[i] = in[WORDS - width * HEIGHT + i] + as<uint8_t>(in)[4 * WORDS - 1 - 3 * (width * HEIGHT - 1 - i)];
}

PATTERN(Reversed) { out[WORDS - 1 - i] = in[WORDS - 1 - 2 * i]; }

PATTERN(Pixels) {
    const uint8_t *rgb = as<uint8_t>(in) + 3 * i;
    uint8_t *bgr = as<uint8_t>(out) + 3 * i, r = rgb[0], g = rgb[1], b = rgb[2];
    if (r & 3) bgr[0] = b, bgr[1] = g, bgr[2] = r;
}

PATTERN(Structs) {
    uint32_t fields[7];
    for (int k = 0; k < 7; k++) fields[k] = in[7 * i + k];
    for (int k = 0; k < 7; k++) out[7 * i + k] = fields[6 - k] + k;
}

PATTERN(OwnRows) {
    const uint16_t *row = as<uint16_t>(in) + i * (width % 16);
    uint32_t sum = 0;
#pragma unroll 8
    for (int k = 0; k < 9 + (int)(in[i] % 4); k++) sum = sum * 3 + row[k];
    out[i] = sum;
}

PATTERN(ScatteredVectors) {
    int to = i * 31 % (WIDTH * HEIGHT);
    uint4 v = as<uint4>(in)[in[i] % (WORDS / 4)];
    if (v.x & 1) as<uint4>(out)[to] = make_uint4(v.w, v.z, v.y, v.x);
    as<uint8_t>(out)[WORDS * 2 + to] = as<uint8_t>(in)[v.y % (WORDS * 4)];
}

PATTERN(Clamped) {
    out[i] = in[y * width + clamp(x - 2, width - 1)] ^ as<uint64_t>(in)[clamp(i + 3, width * HEIGHT - 1)] >> 9;
}

PATTERN(Tables) {
    uint32_t key = in[i];
    out[i] = in[key & 255] + as<uint8_t>(in)[key >> 24] + as<uint16_t>(in)[key >> 8 & 63] +
             (uint32_t)(as<uint64_t>(in)[key & 0x28] >> 20);
}

PATTERN(LocalBytes) {
    uint8_t own[11] = {};
    for (int k = 0; k < 6; k++) own[in[i + k] % 11] += (uint8_t)in[i + k];
    out[i] = own[in[i] % 11] | own[x % 11] << 8;
}

// Divisors that all lanes share, of every length and both signs, under dividends next to their multiples.
PATTERN(LongDivision) {
    uint64_t sum = 0;
    for (int bits = 0; bits < 64; bits++) {
        uint64_t divisor = (-(uint64_t)width >> bits) | 1, wide = (in[i] * 0x9e3779b97f4a7c15) >> x % 8;
        if (y % 2) wide = wide / divisor * divisor - x % 2;
        sum = sum * 3 + wide / divisor + ~(uint64_t)x % (divisor + 1) + (int64_t)wide / (int64_t)divisor +
              (int64_t)wide % -(int64_t)divisor;
    }
    out[i] = (uint32_t)(sum ^ sum >> 32);
}

PATTERN(Division) {
    int64_t wide = (int64_t)as<uint64_t>(in)[i] >> (y % 2 * 40);
    out[i] = (uint32_t)(wide / (width - 100) + wide % (x + 1)) + in[i] / width + (uint32_t)((int)in[i] % (x - 80));
}

PATTERN(RowAndColumn) {
    size_t wide = (size_t)i + ((size_t)(y % 2) << 33);
    out[i] = i / width * 1000 + (i - 90) % width + i % (width - 70) + (uint32_t)(wide / width + wide % (width + 3));
}

PATTERN(WideStructs) {
    uint16_t fields[16];
    for (int k = 0; k < 16; k++) fields[k] = as<uint16_t>(in)[16 * i + k];
    for (int k = 0; k < (fields[0] & 3 ? 11 : 0); k++) as<uint16_t>(out)[12 * i + k] = fields[15 - k] ^ fields[k];
}

PATTERN(Butterfly) {
    int low = 2 * i - (i & 3);
    if (in[i] & 7) out[low ^ 4] = in[low] + in[i ^ 9] + as<uint8_t>(in)[i / 2] + (uint32_t)as<uint64_t>(in)[i & ~5];
}

// Some lanes are near each other and some are not, and the last ones reach the end of the buffer.
PATTERN(Resampled) {
    int from = clamp((int)(i * (y % 3 ? 0.75f : 9.5f)) + (y % 2 ? 0 : WORDS / 2), WORDS - 1);
    const uint8_t *pixel = as<uint8_t>(in) + 3 * from;
    out[i] = in[from] + pixel[0] + (pixel[1] << 8) + (pixel[2] << 16) + (uint32_t)as<uint64_t>(in)[from / 2] +
             as<uint16_t>(in)[i / (width - 70)];
}

PATTERN(SmallNumbers) {
    const uint8_t *a = as<uint8_t>(in) + i;
    const int8_t *b = as<int8_t>(in) + 2 * i;
    int slope = a[0] + 2 * a[1] - 3 * a[2] + 5 * b[0] - b[1], size = slope < 0 ? -slope : slope;
    out[i] =
        (slope >> 2) + (size > 3 * a[3] ? size : b[0] - a[1]) + (uint32_t)(slope * size) + (a[0] * a[1] + a[2] * 255);
}

// Each lane starts further along. In the second loop, one index is not in proportion to the counter.
PATTERN(Triangle) {
    uint32_t sum = 0;
    for (int k = x; k < width; k++) sum = sum * 3 + in[k] * in[k * (width / 50) + x];
    for (int k = x + y; k < width; k++) sum = sum * 5 + in[k * k] * in[k - x];
    out[i] = sum;
}

// Unrolled, its lanes do different numbers of odd trips first.
PATTERN(GridStride) {
    uint32_t sum = 0;
#pragma unroll 4
    for (int k = x; k < 7 * width + y; k += 64) sum = sum * 3 + in[k];
    out[i] = sum;
}

PATTERN(Ranges) {
    unsigned wrapped = x - 3;
    out[i] = (wrapped < (unsigned)y) + 2 * (x + 0x7fffffe0u < 0x7ffffff0u + y) + 4 * (2 * x >= width) + 8 * (x == y) +
             16 * ((int)(x + 0x7fffffe0u) > y) + 32 * ((size_t)x <= (size_t)y - 5);
}

PATTERN(TwoSources) {
    const uint32_t *from = in[i] & 4 ? in + in[i] % WORDS : out + WORDS / 2 + x;
    out[i] = *from + 1;
}

PATTERN(Overlapping) {
    const uint8_t *row = as<uint8_t>(in) + y * width + clamp(x - 3, width - 1);
    out[i] = row[0] + 3 * row[1] + 5 * row[2] + 7 * row[3];
}

PATTERN(FewBins) {
    add_atomically(&out[in[i] % 50], in[i]);
    add_atomically(&out[100], i);
}

PATTERN(TwoKindsOfBins) {
    add_atomically(&out[in[i] % 50], 1);
    raise_atomically(as<int>(out) + 50 + in[i] % 7, (int)in[i + 1]);
}

// A thread must see its own update, though nothing uses the atomic's result.
PATTERN(CountThenRead) {
    add_atomically(&out[i], in[i]);
    out[WORDS / 2 + i] = out[i + width / 100];
}

// A few lanes go on much longer than the rest, and leave by three ways.
PATTERN(Stragglers) {
    uint32_t at = in[i] % WORDS, sum = 0, steps = in[i] % 9 ? in[i] % 4 : 60, k = 0;
    for (; k < steps; k++) {
        at = in[at] % WORDS;
        if (at % 61 == 0) return;
        if (at % 47 == 0) {
            out[WORDS - 1 - i] = sum;
            break;
        }
        sum = sum * 3 + (x & 1 ? at : y);
    }
    out[i] = sum + k;
}

// Few lanes enter a loop whose counter is the same in all, and is used after it.
PATTERN(FewEnter) {
    if (in[i] % 23) return;
    for (int k = 0; k < width % 10; k++) add_atomically(&out[in[(in[i] + k) % WORDS] % 300], k + x);
}

// Atomics on neighbouring words are made together, and must leave the words between them alone.
PATTERN(NeighbouringAtomics) {
    out[2 * i + 1] = x;
    add_atomically(&out[2 * i], in[i]);
    out[WORDS / 2 + i] = add_atomically(&out[2 * i], y);
    raise_atomically(as<int>(out) + WORDS - 1 - i / 3, in[i]);
}

// The data picks one of two runs, and the lanes that pass over a run may lie outside its allocation.
PATTERN(EitherRun) {
    uint32_t first = in[in[i] % 2 ? i : WORDS - 1 - i], second = (first % 3 ? in : out + WORDS / 2)[i];
    out[i] = second + in[i < 40 || first % 5 ? i : i - 40];
}

// The position wraps within a warp, and is then widened and compared.
PATTERN(WidenedBound) { out[i] = (unsigned(x - 2) < size_t(width)) + 2 * (unsigned(x - 5) >= size_t(width) / 2); }

template <class Pattern> __global__ void plain_kernel(const uint32_t *in, uint32_t *out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) Pattern::run(x, y, y * width + x, width, in, out);
}

// x counts the rows.
template <class Pattern> __global__ void swapped_kernel(const uint32_t *in, uint32_t *out, int width, int height) {
    int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) Pattern::run(x, y, y * width + x, width, in, out);
}

// Shared memory keeps the blocks apart, so that a warp spans several rows.
template <class Pattern> __global__ void tiled_kernel(const uint32_t *in, uint32_t *out, int width, int height) {
    __shared__ int corner;
    if (threadIdx.x + threadIdx.y == 0) corner = blockIdx.x * blockDim.x;
    __syncthreads();
    int x = corner + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) Pattern::run(x, y, y * width + x, width, in, out);
}

static std::vector<uint32_t> input(WORDS);
static uint32_t *device_in, *device_out;

template <class Pattern> int failures() {
    std::vector<uint32_t> expected(WORDS), got(WORDS);
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        Pattern::run(i % WIDTH, i / WIDTH, i, WIDTH, input.data(), expected.data());
    const struct {
        dim3 block;
        void (*kernel)(const uint32_t *, uint32_t *, int, int);
    } shapes[] = {{{20, 3}, plain_kernel<Pattern>},
                  {{3, 8}, swapped_kernel<Pattern>},
                  {{16, 8}, tiled_kernel<Pattern>},
                  {{8, 3}, tiled_kernel<Pattern>},
                  {{11, 5}, tiled_kernel<Pattern>}};
    int failed = 0;
    for (auto [block, kernel] : shapes) {
        dim3 grid(WIDTH / block.x + 1, WIDTH / block.y + 1);
        cudaMemset(device_out, 0, WORDS * sizeof(uint32_t));
        kernel<<<grid, block>>>(device_in, device_out, WIDTH, HEIGHT);
        cudaError_t error = cudaMemcpy(got.data(), device_out, WORDS * sizeof(uint32_t), cudaMemcpyDeviceToHost);
        if (error == cudaSuccess && got == expected) continue;
        printf("%s differs in blocks of %ux%u\n", Pattern::name, block.x, block.y);
        failed++;
    }
    return failed;
}

template <class... Patterns> int all_failures() { return (failures<Patterns>() + ...); }

// Loads that take in idle lanes must not run off the end.
static uint32_t *before_unreadable_page(size_t size) {
    const size_t page = 4096, mapped = (size / page + 1) * page;
    char *start = static_cast<char *>(mmap(nullptr, mapped + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    mprotect(start, mapped, PROT_READ | PROT_WRITE);
    cudaHostRegister(start + mapped - size, size, cudaHostRegisterMapped);
    return reinterpret_cast<uint32_t *>(start + mapped - size);
}

int main() {
    uint64_t state = 1;
    for (uint32_t &word : input) word = (state = state * 6364136223846793005 + 1442695040888963407) >> 32;
    device_in = before_unreadable_page(WORDS * sizeof(uint32_t));
    cudaMalloc(&device_out, WORDS * sizeof(uint32_t));
    cudaMemcpy(device_in, input.data(), WORDS * sizeof(uint32_t), cudaMemcpyDefault);
    return all_failures<Stencil, LastWords, Reversed, Pixels, Structs, OwnRows, ScatteredVectors, Clamped, Tables,
                        LocalBytes, LongDivision, Division, Triangle, RowAndColumn, WideStructs, Butterfly, Resampled,
                        SmallNumbers, GridStride, Ranges, TwoSources, Overlapping, FewBins, TwoKindsOfBins,
                        CountThenRead, Stragglers, FewEnter, NeighbouringAtomics, EitherRun, WidenedBound>() != 0;
}
