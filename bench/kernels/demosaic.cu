// Fills in the missing colours of a Bayer image, by four rules that alternate from pixel to pixel.
#include "../harness/dialect.h"

KERNEL demosaic(const GLOBAL uchar *raw, GLOBAL uchar *rgb, int width, int height) {
    int x = INDEX(x), y = INDEX(y), i = y * width + x;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1) return;
    int across = (raw[i - 1] + raw[i + 1]) / 2, down = (raw[i - width] + raw[i + width]) / 2, r, g, b;
    if ((x + y) % 2) {
        g = raw[i];
        r = y % 2 ? down : across;
        b = y % 2 ? across : down;
    } else {
        int corners = (raw[i - width - 1] + raw[i - width + 1] + raw[i + width - 1] + raw[i + width + 1]) / 4;
        g = (across + down) / 2;
        r = y % 2 ? corners : raw[i];
        b = y % 2 ? raw[i] : corners;
    }
    rgb[3 * i] = r, rgb[3 * i + 1] = g, rgb[3 * i + 2] = b;
}

#ifdef HOST
BENCHMARK(demosaic) {
    enum { WIDTH = 2560, HEIGHT = 1440 };
    uchar *raw = job_bytes(job, WIDTH * HEIGHT);
    uchar *rgb = job_output(job, U8, 3 * WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){16, 16});
    FOR_EACH_THREAD(job) demosaic(raw, rgb, WIDTH, HEIGHT);
}
#endif
