// Gives each row of a matrix zero mean and unit variance, with a block striding along the row.
#include "../harness/dialect.h"

#define THREADS 256

KERNEL layer_norm(const GLOBAL float *in, const GLOBAL float *gains, GLOBAL float *out, int columns) {
    __shared__ float sums[THREADS], squares[THREADS];
    int t = THREAD(x);
    const GLOBAL float *row = in + BLOCK(x) * columns;
    float sum = 0, square = 0;
    for (int i = t; i < columns; i += BLOCK_SIZE(x)) {
        sum += row[i];
        square += row[i] * row[i];
    }
    sums[t] = sum;
    squares[t] = square;
    __syncthreads();
    for (int stride = BLOCK_SIZE(x) / 2; stride > 0; stride >>= 1) {
        if (t < stride) {
            sums[t] += sums[t + stride];
            squares[t] += squares[t + stride];
        }
        __syncthreads();
    }
    float mean = sums[0] / columns, scale = rsqrtf(squares[0] / columns - mean * mean + 1e-5f);
    for (int i = t; i < columns; i += BLOCK_SIZE(x)) out[BLOCK(x) * columns + i] = (row[i] - mean) * scale * gains[i];
}

#ifdef HOST
BENCHMARK(layer_norm) {
    enum { ROWS = 2000, COLUMNS = 1600 };
    float *in = job_floats(job, ROWS * COLUMNS, -2, 3);
    float *gains = job_floats(job, COLUMNS, 0, 1);
    float *out = job_output(job, F32, ROWS * COLUMNS);
    job_int(job, COLUMNS);
    job_shape(job, (Dim){ROWS * THREADS}, (Dim){THREADS});
    for (int row = 0; row < ROWS * COLUMNS; row += COLUMNS) {
        double mean = 0, square = 0;
        for (int i = row; i < row + COLUMNS; i++) mean += in[i] / COLUMNS, square += in[i] * in[i] / COLUMNS;
        for (int i = 0; i < COLUMNS; i++)
            out[row + i] = (in[row + i] - mean) / sqrt(square - mean * mean + 1e-5) * gains[i];
    }
}
#endif
