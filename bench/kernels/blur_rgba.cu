// A 5x5 Gaussian blur of four-byte pixels, skipping neighbours outside the image.
#include "../harness/dialect.h"

KERNEL blur_rgba(const GLOBAL uchar *in, const GLOBAL float *weights, GLOBAL uchar *out, int width, int height) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= width || y >= height) return;
    float r = 0, g = 0, b = 0, total = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            if (x + dx < 0 || x + dx >= width || y + dy < 0 || y + dy >= height) continue;
            const GLOBAL uchar *pixel = in + 4 * ((y + dy) * width + x + dx);
            float weight = weights[(dy + 2) * 5 + dx + 2];
            r += weight * pixel[0], g += weight * pixel[1], b += weight * pixel[2], total += weight;
        }
    }
    GLOBAL uchar *result = out + 4 * (y * width + x);
    result[0] = (uchar)(r / total), result[1] = (uchar)(g / total), result[2] = (uchar)(b / total), result[3] = 255;
}

#ifdef HOST
BENCHMARK(blur_rgba) {
    enum { WIDTH = 1024, HEIGHT = 600 };
    uchar *in = job_bytes(job, 4 * WIDTH * HEIGHT);
    float *weights = job_floats(job, 25, 0.1f, 1);
    uchar *out = job_output(job, U8, 4 * WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){16, 16});
    job->outliers = 1e-3;
    FOR_EACH_THREAD(job) blur_rgba(in, weights, out, WIDTH, HEIGHT);
}
#endif
