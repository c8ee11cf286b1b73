// Marches a ray through a volume of bytes from each pixel, until it has become opaque.
#include "../harness/dialect.h"

KERNEL volume_render(const GLOBAL uchar *volume, GLOBAL float *image, int side, int n) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= n || y >= n) return;
    float u = (x + 0.5f) * side / n, v = (y + 0.5f) * side / n, du = 0.25f - 0.5f * u / side,
          dv = 0.25f - 0.5f * v / side;
    float light = 0, clear = 1;
    for (int z = 0; z < side && clear > 0.05f; z++, u += du, v += dv) {
        float density = volume[(z * side + (int)v) * side + (int)u] / 255.0f, opacity = 0.1f * density * density;
        light += clear * opacity * density;
        clear *= 1 - opacity;
    }
    image[y * n + x] = light;
}

#ifdef HOST
BENCHMARK(volume_render) {
    enum { SIDE = 128, N = 256 };
    uchar *volume = job_bytes(job, SIDE * SIDE * SIDE);
    float *image = job_output(job, F32, N * N);
    job_int(job, SIDE), job_int(job, N);
    job_shape(job, (Dim){N, N}, (Dim){8, 8});
    job->outliers = 0.01;
    FOR_EACH_THREAD(job) volume_render(volume, image, SIDE, N);
}
#endif
