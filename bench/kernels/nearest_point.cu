// Finds the nearest of a set of points to each query.
#include "../harness/dialect.h"

KERNEL nearest_point(const GLOBAL float *points, const GLOBAL float *queries, GLOBAL int *nearest, int count, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    float x = queries[3 * i], y = queries[3 * i + 1], z = queries[3 * i + 2], least = 1e30f;
    int best = -1;
    for (int k = 0; k < count; k++) {
        float dx = points[3 * k] - x, dy = points[3 * k + 1] - y, dz = points[3 * k + 2] - z;
        float squared = dx * dx + dy * dy + dz * dz;
        if (squared < least) least = squared, best = k;
    }
    nearest[i] = best;
}

#ifdef HOST
BENCHMARK(nearest_point) {
    enum { COUNT = 2000, N = 20000 };
    float *points = job_floats(job, 3 * COUNT, 0, 1), *queries = job_floats(job, 3 * N, 0, 1);
    int *nearest = job_output(job, I32, N);
    job_int(job, COUNT), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){128});
    job->compute_bound = true;
    job->outliers = 1e-3;
    FOR_EACH_THREAD(job) nearest_point(points, queries, nearest, COUNT, N);
}
#endif
