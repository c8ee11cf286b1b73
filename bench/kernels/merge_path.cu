// Merges two sorted lists, each thread searching for where its own few outputs begin.
#include "../harness/dialect.h"

#define EACH 8

KERNEL merge_path(const GLOBAL int *a, const GLOBAL int *b, GLOBAL int *out, int n) {
    int first = INDEX(x) * EACH;
    if (first >= 2 * n) return;
    int low = max(first - n, 0), high = min(first, n);
    while (low < high) {
        int middle = (low + high) / 2;
        if (a[middle] <= b[first - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    for (int k = 0, i = low, j = first - low; k < EACH; k++)
        out[first + k] = j >= n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}

#ifdef HOST
BENCHMARK(merge_path) {
    enum { N = 400000 };
    int *a = job_ints(job, N, 0, 100), *b = job_ints(job, N, 0, 100);
    for (int i = 1; i < N; i++) a[i] += a[i - 1], b[i] += b[i - 1];
    int *out = job_output(job, I32, 2 * N);
    job_int(job, N);
    job_shape(job, (Dim){2 * N / EACH}, (Dim){128});
    FOR_EACH_THREAD(job) merge_path(a, b, out, N);
}
#endif
