// One bad access for each way in which accesses are compiled. The argument chooses.
#include <cstring>

// The image is one element short.
__global__ void merged_rows(int *image, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = x;
}

__global__ void shared_check(const int *in, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int here = in[i];
    int next = in[i + 1];
    out[i] = here + next;
}

__global__ void combined(const int *rows, int *out, int length) {
    int first = rows[threadIdx.x * length];
    int second = (rows + threadIdx.x * length)[1];
    out[threadIdx.x] = first + second;
}

// The index's type allows more entries than the table has.
__global__ void table(const int *entries, int *out, int step) { out[0] = entries[(unsigned char)(threadIdx.x * step)]; }

__global__ void local(int *out, int step) {
    volatile int own[8];
    for (int i = 0; i < 8; i++) own[i] = i;
    int at = threadIdx.x * step;
    out[threadIdx.x] = own[at];
}

__device__ __noinline__ int descend(int depth, int *out) {
    return depth == *out ? 0 : descend(depth + 1, out) * descend(depth + 2, out) + 1;
}

__global__ void recursion(int *out) { *out = descend(1, out); }

__global__ void merged_columns(int *image, int width, int height) {
    int y = blockIdx.x * blockDim.x + threadIdx.x, x = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) image[y * width + x] = x;
}

__global__ void padded_rows(int *out) {
    __shared__ int tile[10][10];
    tile[threadIdx.y][threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.y * 10 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void row_walk(int *rows, int width) {
    int *row = rows + threadIdx.x * width;
    for (int x = 0; x < width; x++) row[x] += x;
}

__global__ void sparse_row(const int *lengths, const int *columns, const int *table, int *out) {
    int sum = 0, length = lengths[threadIdx.x];
    const int *row = columns + threadIdx.x * 8;
    for (int k = 0; k < length; k++) sum += table[row[k]];
    out[threadIdx.x] = sum;
}

int *integers(int count) {
    int *memory;
    cudaMalloc(&memory, count * sizeof(int));
    cudaMemset(memory, 0, count * sizeof(int));
    return memory;
}

// Every row is full, and one column is just past the table.
void run_sparse_rows() {
    int *lengths = integers(64), *columns = integers(64 * 8), full = 8, past = 10;
    for (int row = 0; row < 64; row++) cudaMemcpy(lengths + row, &full, sizeof full, cudaMemcpyHostToDevice);
    cudaMemcpy(columns + 37 * 8 + 5, &past, sizeof past, cudaMemcpyHostToDevice);
    sparse_row<<<1, 64>>>(lengths, columns, integers(past), integers(64));
}

int main(int, char **argv) {
    auto wanted = [&](const char *name) { return strcmp(argv[1], name) == 0; };
    if (wanted("merged-rows")) merged_rows<<<dim3(3, 2), dim3(16, 16)>>>(integers(41 * 23 - 1), 41, 23);
    if (wanted("merged-columns")) merged_columns<<<dim3(2, 3), dim3(16, 16)>>>(integers(41 * 23 - 1), 41, 23);
    if (wanted("padded-rows")) padded_rows<<<1, dim3(10, 10)>>>(integers(73));
    if (wanted("shared-check")) shared_check<<<8, 128>>>(integers(1024), integers(1024));
    if (wanted("combined")) combined<<<1, 100>>>(integers(99 * 10 + 1), integers(100), 10);
    if (wanted("row-walk")) row_walk<<<1, 70>>>(integers(70 * 100 - 3), 100);
    if (wanted("sparse-row")) run_sparse_rows();
    if (wanted("table")) table<<<1, 256>>>(integers(200), integers(1), 1);
    if (wanted("local")) local<<<1, 32>>>(integers(32), 1);
    if (wanted("recursion")) recursion<<<1, 32>>>(integers(1));
    return cudaDeviceSynchronize() == cudaSuccess;
}
