// Transposes a matrix straight from global memory to global memory.
#include "../harness/dialect.h"

KERNEL transpose_naive(const GLOBAL float *in, GLOBAL float *out, int width, int height) {
    int x = INDEX(x), y = INDEX(y);
    if (x < width && y < height) out[x * height + y] = in[y * width + x];
}

#ifdef HOST
BENCHMARK(transpose_naive) {
    enum { WIDTH = 1800, HEIGHT = 1300 };
    float *in = job_floats(job, WIDTH * HEIGHT, -1, 1);
    float *out = job_output(job, F32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){16, 16});
    FOR_EACH_THREAD(job) transpose_naive(in, out, WIDTH, HEIGHT);
}
#endif
