// A step of two chemicals that react and spread on a torus.
#include "../harness/dialect.h"

KERNEL reaction_diffusion(const GLOBAL float *u, const GLOBAL float *v, GLOBAL float *next_u, GLOBAL float *next_v,
                          int n) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= n || y >= n) return;
    int i = y * n + x, west = x > 0 ? i - 1 : i + n - 1, east = x < n - 1 ? i + 1 : i - n + 1;
    int north = (y + n - 1) % n * n + x, south = (y + 1) % n * n + x;
    float reaction = u[i] * v[i] * v[i];
    next_u[i] = u[i] + 0.2f * (u[west] + u[east] + u[north] + u[south] - 4 * u[i]) - reaction + 0.04f * (1 - u[i]);
    next_v[i] = v[i] + 0.1f * (v[west] + v[east] + v[north] + v[south] - 4 * v[i]) + reaction - 0.1f * v[i];
}

#ifdef HOST
BENCHMARK(reaction_diffusion) {
    enum { N = 1280 };
    float *u = job_floats(job, N * N, 0, 1), *v = job_floats(job, N * N, 0, 1);
    float *next_u = job_output(job, F32, N * N), *next_v = job_output(job, F32, N * N);
    job_int(job, N);
    job_shape(job, (Dim){N, N}, (Dim){16, 16});
    FOR_EACH_THREAD(job) reaction_diffusion(u, v, next_u, next_v, N);
}
#endif
