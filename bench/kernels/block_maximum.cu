// Finds the largest value that each block sees, and where it is.
#include "../harness/dialect.h"

#define THREADS 512

KERNEL block_maximum(const GLOBAL float *in, GLOBAL int *places, int n) {
    __shared__ float values[THREADS];
    __shared__ int indices[THREADS];
    int t = THREAD(x), i = BLOCK(x) * 2 * THREADS + t, other = i + THREADS;
    indices[t] = other < n && in[other] > in[i] ? other : i;
    values[t] = in[indices[t]];
    __syncthreads();
    for (int gap = THREADS / 2; gap > 0; gap >>= 1) {
        if (t < gap && values[t + gap] > values[t]) {
            values[t] = values[t + gap];
            indices[t] = indices[t + gap];
        }
        __syncthreads();
    }
    if (t == 0) places[BLOCK(x)] = indices[0];
}

#ifdef HOST
BENCHMARK(block_maximum) {
    enum { BLOCKS = 3000, N = BLOCKS * 2 * THREADS };
    float *in = job_floats(job, N, 0, 1);
    int *places = job_output(job, I32, BLOCKS);
    job_int(job, N);
    job_shape(job, (Dim){BLOCKS * THREADS}, (Dim){THREADS});
    for (int block = 0; block < BLOCKS; block++)
        in[places[block] = block * 2 * THREADS + job_random(job) % (2 * THREADS)] = 2;
}
#endif
