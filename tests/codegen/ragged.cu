// Rows whose lengths the data decides, against the same code on the host.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

enum { ROWS = 333, HALF_TABLE = 500 };

// `table` points to the middle of its allocation.
#define ROW(Name)                                                                                                      \
    struct Name {                                                                                                      \
        template <class T>                                                                                             \
        __host__ __device__ static T run(const int *columns, T *values, const T *table, int k, int end);               \
    };                                                                                                                 \
    template <class T> __host__ __device__ T Name::run(const int *columns, T *values, const T *table, int k, int end)

ROW(Product) {
    T sum = k;
    for (; k < end; k++) sum = sum * 3 + values[k] * table[columns[k]];
    return sum;
}

ROW(Neighbours) {
    T sum = 0;
    for (k += k == 0; k < end; k++) sum += (table[columns[k] - 1] ^ table[columns[k] + 1]) - values[k - 1];
    return sum;
}

ROW(Backwards) {
    T least = ~T(0);
    int where = 0;
    for (int at = end - 1; at >= k; at--) {
        T x = table[columns[at]];
        if (x < least) least = x, where = at;
    }
    return least + where;
}

ROW(Filtered) {
    T sum = 0;
    bool is_odd = k % 2;
    for (; k < end; k++)
        if ((table[columns[k]] % 4 == 0) != is_odd)
            sum += values[k] ^ table[-columns[k]] ^ table[columns[k] / 2] ^ table[columns[k] / 4];
    return sum;
}

ROW(UpdatesInPlace) {
    for (; k < end; k++) values[k] = values[k] * table[columns[k]] + table[columns[k] / 2];
    return end;
}

ROW(LeavesEarly) {
    T sum = 0;
    for (; k < end; k++) {
        sum += table[columns[k]];
        if (sum % 16 == 0) return k;
    }
    return sum;
}

template <class Row, class T>
__global__ void on_rows(const int *starts, const int *columns, T *values, const T *table, T *out) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    if (y < ROWS) out[y] = Row::run(columns, values, table, starts[y], starts[y + 1]);
}

template <class T> struct Managed {
    T *items;
    Managed(int count, int least, int spread) {
        cudaMallocManaged(&items, count * sizeof(T));
        for (int i = 0; i < count; i++) items[i] = least + rand() % spread;
    }
    ~Managed() { cudaFree(items); }
};

template <class Row, class T> int failures() {
    Managed<int> starts(ROWS + 1, 0, 23);
    starts.items[0] = 0;
    for (int y = 1; y <= ROWS; y++) starts.items[y] = starts.items[y - 1] + starts.items[y] * (y % 41 ? 1 : 9);
    Managed<int> columns(starts.items[ROWS], 1 - HALF_TABLE, 2 * HALF_TABLE - 1);
    Managed<T> values(starts.items[ROWS], 0, RAND_MAX), table(2 * HALF_TABLE + 1, 0, RAND_MAX), out(ROWS, 0, 1);
    const T *middle = table.items + HALF_TABLE;
    std::vector<T> expected(values.items, values.items + starts.items[ROWS]);
    on_rows<Row><<<3, 128>>>(starts.items, columns.items, values.items, middle, out.items);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int y = 0; y < ROWS; y++)
        wrong += out.items[y] != Row::run(columns.items, expected.data(), middle, starts.items[y], starts.items[y + 1]);
    wrong += !std::equal(expected.begin(), expected.end(), values.items);
    if (wrong) printf("%s: %d rows differ\n", __PRETTY_FUNCTION__, wrong);
    return wrong;
}

template <class... Rows> int all_failures() {
    return ((failures<Rows, uint8_t>() + failures<Rows, uint32_t>() + failures<Rows, uint64_t>()) + ...);
}

int main() { return all_failures<Product, Neighbours, Backwards, Filtered, UpdatesInPlace, LeavesEarly>() != 0; }
