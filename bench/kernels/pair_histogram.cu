// Counts the distances between all pairs of points into bins in shared memory.
#include "../harness/dialect.h"

#define BINS 64

KERNEL pair_histogram(const GLOBAL float *xs, const GLOBAL float *ys, GLOBAL int *bins, int n) {
    __shared__ int counts[BINS];
    int t = THREAD(x), i = INDEX(x);
    if (t < BINS) counts[t] = 0;
    __syncthreads();
    for (int j = i + 1; j < n; j++) {
        float dx = xs[i] - xs[j], dy = ys[i] - ys[j];
        atomicAdd(&counts[(int)sqrtf(dx * dx + dy * dy)], 1);
    }
    __syncthreads();
    if (t < BINS) atomicAdd(&bins[t], counts[t]);
}

#ifdef HOST
BENCHMARK(pair_histogram) {
    enum { N = 2560, RANGE = 45 };
    float *xs = job_floats(job, N, 0, RANGE), *ys = job_floats(job, N, 0, RANGE);
    for (int i = 0; i < N; i++) xs[i] = floorf(xs[i]), ys[i] = floorf(ys[i]);
    int *bins = job_output(job, I32, BINS);
    job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){128});
    for (int i = 0; i < N; i++)
        for (int j = i + 1; j < N; j++) bins[(int)hypotf(xs[i] - xs[j], ys[i] - ys[j])]++;
}
#endif
