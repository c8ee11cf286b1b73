// Blurs each row of an image with a running sum, one thread for each row.
#include "../harness/dialect.h"

KERNEL box_rows(const GLOBAL float *in, GLOBAL float *out, int width, int height, int radius) {
    int y = INDEX(x);
    if (y >= height) return;
    const GLOBAL float *row = in + y * width;
    float sum = 0;
    for (int x = 0; x < radius; x++) sum += row[x];
    for (int x = 0; x < width; x++) {
        if (x + radius < width) sum += row[x + radius];
        if (x > radius) sum -= row[x - radius - 1];
        out[y * width + x] = sum / (2 * radius + 1);
    }
}

#ifdef HOST
BENCHMARK(box_rows) {
    enum { WIDTH = 1000, HEIGHT = 1500, RADIUS = 7 };
    float *in = job_floats(job, WIDTH * HEIGHT, 0, 1);
    float *out = job_output(job, F32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT), job_int(job, RADIUS);
    job_shape(job, (Dim){HEIGHT}, (Dim){64});
    FOR_EACH_THREAD(job) box_rows(in, out, WIDTH, HEIGHT, RADIUS);
}
#endif
