// Follows many paths of the Lorenz system in doubles, by the midpoint rule.
#include "../harness/dialect.h"

KERNEL lorenz(const GLOBAL double *starts, GLOBAL double *ends, int steps, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    double x = starts[i], y = starts[n + i], z = starts[2 * n + i], dt = 0.002;
    for (int step = 0; step < steps; step++) {
        double mx = x + 0.5 * dt * 10 * (y - x), my = y + 0.5 * dt * (x * (28 - z) - y),
               mz = z + 0.5 * dt * (x * y - 8.0 / 3 * z);
        x += dt * 10 * (my - mx), y += dt * (mx * (28 - mz) - my), z += dt * (mx * my - 8.0 / 3 * mz);
    }
    ends[i] = x, ends[n + i] = y, ends[2 * n + i] = z;
}

#ifdef HOST
BENCHMARK(lorenz) {
    enum { N = 50000, STEPS = 200 };
    double *starts = job_doubles(job, 3 * N, 1, 10);
    double *ends = job_output(job, F64, 3 * N);
    job_int(job, STEPS), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    job->compute_bound = true;
    FOR_EACH_THREAD(job) lorenz(starts, ends, STEPS, N);
}
#endif
