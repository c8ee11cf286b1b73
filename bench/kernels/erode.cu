// Takes the least byte in a square around each pixel, clamping at the edges.
#include "../harness/dialect.h"

KERNEL erode(const GLOBAL uchar *in, GLOBAL uchar *out, int width, int height, int radius) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= width || y >= height) return;
    int least = 255;
    for (int row = max(y - radius, 0); row <= min(y + radius, height - 1); row++)
        for (int column = max(x - radius, 0); column <= min(x + radius, width - 1); column++)
            least = min(least, (int)in[row * width + column]);
    out[y * width + x] = least;
}

#ifdef HOST
BENCHMARK(erode) {
    enum { WIDTH = 1280, HEIGHT = 960, RADIUS = 2 };
    uchar *in = job_bytes(job, WIDTH * HEIGHT);
    uchar *out = job_output(job, U8, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT), job_int(job, RADIUS);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){32, 32});
    FOR_EACH_THREAD(job) erode(in, out, WIDTH, HEIGHT, RADIUS);
}
#endif
