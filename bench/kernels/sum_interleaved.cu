// Sums each block by a tree in which the working threads are spread out, as in a first attempt.
#include "../harness/dialect.h"

#define THREADS 128

KERNEL sum_interleaved(const GLOBAL float *in, GLOBAL float *sums) {
    __shared__ float partial[THREADS];
    uint t = THREAD(x);
    partial[t] = in[INDEX(x)];
    __syncthreads();
    for (uint gap = 1; gap < (uint)BLOCK_SIZE(x); gap *= 2) {
        if (t % (2 * gap) == 0) partial[t] += partial[t + gap];
        __syncthreads();
    }
    if (t == 0) sums[BLOCK(x)] = partial[0];
}

#ifdef HOST
BENCHMARK(sum_interleaved) {
    enum { N = THREADS * 16000 };
    float *in = job_floats(job, N, 0, 1);
    float *sums = job_output(job, F32, N / THREADS);
    job_shape(job, (Dim){N}, (Dim){THREADS});
    for (int i = 0; i < N; i++) sums[i / THREADS] += in[i];
}
#endif
