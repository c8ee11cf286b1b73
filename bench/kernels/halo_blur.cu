// A 5x5 blur in blocks of 20x20 threads, all of which load the tile while the inner 16x16 compute.
#include "../harness/dialect.h"

#define INNER 16
#define RADIUS 2
#define SIDE (INNER + 2 * RADIUS)

KERNEL halo_blur(const GLOBAL float *in, GLOBAL float *out, int width, int height) {
    __shared__ float tile[SIDE][SIDE];
    int tx = THREAD(x), ty = THREAD(y), x = BLOCK(x) * INNER + tx, y = BLOCK(y) * INNER + ty;
    bool inside = x >= RADIUS && x < width + RADIUS && y >= RADIUS && y < height + RADIUS;
    tile[ty][tx] = inside ? in[(y - RADIUS) * width + x - RADIUS] : 0;
    __syncthreads();
    if (tx >= INNER || ty >= INNER) return;
    float sum = 0;
    for (int dy = 0; dy <= 2 * RADIUS; dy++)
        for (int dx = 0; dx <= 2 * RADIUS; dx++) sum += tile[ty + dy][tx + dx];
    out[y * width + x] = sum / 25;
}

#ifdef HOST
BENCHMARK(halo_blur) {
    enum { WIDTH = 1280, HEIGHT = 800 };
    float *in = job_floats(job, WIDTH * HEIGHT, 0, 1);
    float *out = job_output(job, F32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH / INNER * SIDE, HEIGHT / INNER * SIDE}, (Dim){SIDE, SIDE});
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int y = max(i / WIDTH - RADIUS, 0); y <= min(i / WIDTH + RADIUS, HEIGHT - 1); y++)
            for (int x = max(i % WIDTH - RADIUS, 0); x <= min(i % WIDTH + RADIUS, WIDTH - 1); x++)
                out[i] += in[y * WIDTH + x] / 25;
}
#endif
