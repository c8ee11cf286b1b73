// A five-point stencil from a shared tile, whose halo the threads on its edges load.
#include "../harness/dialect.h"

#define SIDE 16

KERNEL laplace_tile(const GLOBAL float *in, GLOBAL float *out, int width, int height) {
    __shared__ float tile[SIDE + 2][SIDE + 2];
    int tx = THREAD(x) + 1, ty = THREAD(y) + 1, x = INDEX(x), y = INDEX(y), i = y * width + x;
    tile[ty][tx] = in[i];
    if (tx == 1) tile[ty][0] = x > 0 ? in[i - 1] : 0;
    if (tx == SIDE) tile[ty][SIDE + 1] = x < width - 1 ? in[i + 1] : 0;
    if (ty == 1) tile[0][tx] = y > 0 ? in[i - width] : 0;
    if (ty == SIDE) tile[SIDE + 1][tx] = y < height - 1 ? in[i + width] : 0;
    __syncthreads();
    out[i] = tile[ty][tx - 1] + tile[ty][tx + 1] + tile[ty - 1][tx] + tile[ty + 1][tx] - 4 * tile[ty][tx];
}

#ifdef HOST
BENCHMARK(laplace_tile) {
    enum { WIDTH = 1920, HEIGHT = 1200 };
    float *in = job_floats(job, WIDTH * HEIGHT, 0, 1);
    float *out = job_output(job, F32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){SIDE, SIDE});
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        int x = i % WIDTH, y = i / WIDTH;
        out[i] = (x > 0 ? in[i - 1] : 0) + (x < WIDTH - 1 ? in[i + 1] : 0) + (y > 0 ? in[i - WIDTH] : 0) +
                 (y < HEIGHT - 1 ? in[i + WIDTH] : 0) - 4 * in[i];
    }
}
#endif
