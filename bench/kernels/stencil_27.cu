// A 27-point stencil on a volume of floats, in 8x8x4 blocks.
#include "../harness/dialect.h"

KERNEL stencil_27(const GLOBAL float *in, GLOBAL float *out, int nx, int ny, int nz) {
    int x = INDEX(x), y = INDEX(y), z = INDEX(z);
    if (x < 1 || y < 1 || z < 1 || x >= nx - 1 || y >= ny - 1 || z >= nz - 1) return;
    float sum = 0;
    for (int dz = -1; dz <= 1; dz++)
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) sum += in[((z + dz) * ny + y + dy) * nx + x + dx];
    out[(z * ny + y) * nx + x] = sum / 27;
}

#ifdef HOST
BENCHMARK(stencil_27) {
    enum { NX = 130, NY = 120, NZ = 110 };
    float *in = job_floats(job, NX * NY * NZ, 0, 1);
    float *out = job_output(job, F32, NX * NY * NZ);
    job_int(job, NX), job_int(job, NY), job_int(job, NZ);
    job_shape(job, (Dim){NX, NY, NZ}, (Dim){8, 8, 4});
    FOR_EACH_THREAD(job) stencil_27(in, out, NX, NY, NZ);
}
#endif
