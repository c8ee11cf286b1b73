// A step of the wave equation in which each thread marches along z, keeping its column in registers.
#include "../harness/dialect.h"

KERNEL wave_3d(const GLOBAL float *now, const GLOBAL float *before, GLOBAL float *next, int nx, int ny, int nz) {
    int x = INDEX(x), y = INDEX(y), plane = nx * ny;
    if (x < 1 || y < 1 || x >= nx - 1 || y >= ny - 1) return;
    int i = plane + y * nx + x;
    float below = now[i - plane], here = now[i];
    for (int z = 1; z < nz - 1; z++, i += plane) {
        float above = now[i + plane];
        float curvature = now[i - 1] + now[i + 1] + now[i - nx] + now[i + nx] + below + above - 6 * here;
        next[i] = 2 * here - before[i] + 0.1f * curvature;
        below = here;
        here = above;
    }
}

#ifdef HOST
BENCHMARK(wave_3d) {
    enum { NX = 200, NY = 160, NZ = 90, N = NX * NY * NZ };
    float *now = job_floats(job, N, -1, 1), *before = job_floats(job, N, -1, 1);
    float *next = job_output(job, F32, N);
    job_int(job, NX), job_int(job, NY), job_int(job, NZ);
    job_shape(job, (Dim){NX, NY}, (Dim){32, 4});
    FOR_EACH_THREAD(job) wave_3d(now, before, next, NX, NY, NZ);
}
#endif
