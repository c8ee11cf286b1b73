// An exclusive scan of each block by a sweep up a tree and a sweep down, two values to a thread.
#include "../harness/dialect.h"

#define THREADS 256

KERNEL tree_scan(const GLOBAL int *in, GLOBAL int *out) {
    __shared__ int tree[2 * THREADS];
    int t = THREAD(x), first = 2 * INDEX(x), gap = 1;
    tree[2 * t] = in[first];
    tree[2 * t + 1] = in[first + 1];
    for (int active = THREADS; active > 0; active >>= 1, gap *= 2) {
        __syncthreads();
        if (t < active) tree[gap * (2 * t + 2) - 1] += tree[gap * (2 * t + 1) - 1];
    }
    if (t == 0) tree[2 * THREADS - 1] = 0;
    for (int active = 1; active <= THREADS; active *= 2) {
        gap >>= 1;
        __syncthreads();
        if (t < active) {
            int left = gap * (2 * t + 1) - 1, right = gap * (2 * t + 2) - 1, carried = tree[left];
            tree[left] = tree[right];
            tree[right] += carried;
        }
    }
    __syncthreads();
    out[first] = tree[2 * t];
    out[first + 1] = tree[2 * t + 1];
}

#ifdef HOST
BENCHMARK(tree_scan) {
    enum { N = 2 * THREADS * 2000 };
    int *in = job_ints(job, N, 0, 100);
    int *out = job_output(job, I32, N);
    job_shape(job, (Dim){N / 2}, (Dim){THREADS});
    for (int i = 0; i < N; i++) out[i] = i % (2 * THREADS) ? out[i - 1] + in[i - 1] : 0;
}
#endif
