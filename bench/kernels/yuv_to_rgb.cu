// Turns a video frame with colour at half resolution into three-byte pixels.
#include "../harness/dialect.h"

DEVICE uchar saturated(int value) { return min(max(value >> 8, 0), 255); }

KERNEL yuv_to_rgb(const GLOBAL uchar *luma, const GLOBAL uchar *chroma, GLOBAL uchar *rgb, int width, int height) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= width || y >= height) return;
    int pair = y / 2 * width + x / 2 * 2, pixel = y * width + x;
    int c = 298 * (luma[pixel] - 16) + 128, u = chroma[pair] - 128, v = chroma[pair + 1] - 128;
    rgb[3 * pixel] = saturated(c + 409 * v);
    rgb[3 * pixel + 1] = saturated(c - 100 * u - 208 * v);
    rgb[3 * pixel + 2] = saturated(c + 516 * u);
}

#ifdef HOST
BENCHMARK(yuv_to_rgb) {
    enum { WIDTH = 1920, HEIGHT = 1080 };
    uchar *luma = job_bytes(job, WIDTH * HEIGHT), *chroma = job_bytes(job, WIDTH * HEIGHT / 2);
    uchar *rgb = job_output(job, U8, WIDTH * HEIGHT * 3);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){32, 16});
    FOR_EACH_THREAD(job) yuv_to_rgb(luma, chroma, rgb, WIDTH, HEIGHT);
}
#endif
