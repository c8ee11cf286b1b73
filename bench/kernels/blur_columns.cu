// The vertical half of a separable blur, from a shared tile with a halo above and below.
#include "../harness/dialect.h"

#define WIDE 32
#define HIGH 8
#define RADIUS 4

KERNEL blur_columns(const GLOBAL float *in, const GLOBAL float *taps, GLOBAL float *out, int width, int height) {
    __shared__ float tile[HIGH + 2 * RADIUS][WIDE];
    int tx = THREAD(x), ty = THREAD(y), x = INDEX(x), y = INDEX(y);
    for (int row = ty; row < HIGH + 2 * RADIUS; row += HIGH) {
        int from = BLOCK(y) * HIGH + row - RADIUS;
        tile[row][tx] = from >= 0 && from < height ? in[from * width + x] : 0;
    }
    __syncthreads();
    float sum = 0;
    for (int k = 0; k <= 2 * RADIUS; k++) sum += taps[k] * tile[ty + k][tx];
    out[y * width + x] = sum;
}

#ifdef HOST
BENCHMARK(blur_columns) {
    enum { WIDTH = 2048, HEIGHT = 1200 };
    float *in = job_floats(job, WIDTH * HEIGHT, 0, 1), *taps = job_floats(job, 2 * RADIUS + 1, 0, 1);
    float *out = job_output(job, F32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){WIDE, HIGH});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int k = 0, from = i - RADIUS * WIDTH; k <= 2 * RADIUS; k++, from += WIDTH)
            if (from >= 0 && from < WIDTH * HEIGHT) out[i] += taps[k] * in[from];
}
#endif
