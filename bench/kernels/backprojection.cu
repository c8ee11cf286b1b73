// Rebuilds a slice from its projections, interpolating along each.
#include "../harness/dialect.h"

KERNEL backprojection(const GLOBAL float *projections, const GLOBAL float *cosines, const GLOBAL float *sines,
                      GLOBAL float *slice, int angles, int n) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= n || y >= n) return;
    float centre = 0.5f * n, sum = 0;
    for (int a = 0; a < angles; a++) {
        float place = (x - centre) * cosines[a] + (y - centre) * sines[a] + centre;
        int bin = (int)floorf(place);
        if (bin >= 0 && bin < n - 1) {
            float weight = place - bin;
            sum += (1 - weight) * projections[a * n + bin] + weight * projections[a * n + bin + 1];
        }
    }
    slice[y * n + x] = sum;
}

#ifdef HOST
BENCHMARK(backprojection) {
    enum { N = 250, ANGLES = 90 };
    float *projections = job_floats(job, ANGLES * N, 0, 1);
    float *cosines = job_floats(job, ANGLES, 0, 1), *sines = job_floats(job, ANGLES, 0, 1);
    for (int a = 0; a < ANGLES; a++) cosines[a] = cos(a * M_PI / ANGLES), sines[a] = sin(a * M_PI / ANGLES);
    float *slice = job_output(job, F32, N * N);
    job_int(job, ANGLES), job_int(job, N);
    job_shape(job, (Dim){N, N}, (Dim){16, 16});
    job->compute_bound = true;
    job->outliers = 0.01;
    FOR_EACH_THREAD(job) backprojection(projections, cosines, sines, slice, ANGLES, N);
}
#endif
