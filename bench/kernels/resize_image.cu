// Scales an image of three-byte pixels, with bilinear interpolation.
#include "../harness/dialect.h"

KERNEL resize_image(const GLOBAL uchar *in, GLOBAL uchar *out, int in_width, int in_height, int width, int height) {
    int x = INDEX(x), y = INDEX(y);
    if (x >= width || y >= height) return;
    float u = x * ((float)in_width / width), v = y * ((float)in_height / height);
    int left = (int)u, top = (int)v, right = min(left + 1, in_width - 1), bottom = min(top + 1, in_height - 1);
    float fx = u - left, fy = v - top;
    for (int c = 0; c < 3; c++) {
        float upper = in[(top * in_width + left) * 3 + c] * (1 - fx) + in[(top * in_width + right) * 3 + c] * fx;
        float lower = in[(bottom * in_width + left) * 3 + c] * (1 - fx) + in[(bottom * in_width + right) * 3 + c] * fx;
        out[(y * width + x) * 3 + c] = (uchar)(upper * (1 - fy) + lower * fy + 0.5f);
    }
}

#ifdef HOST
BENCHMARK(resize_image) {
    enum { IN_WIDTH = 800, IN_HEIGHT = 450, WIDTH = 1280, HEIGHT = 720 };
    uchar *in = job_bytes(job, IN_WIDTH * IN_HEIGHT * 3);
    uchar *out = job_output(job, U8, WIDTH * HEIGHT * 3);
    job_int(job, IN_WIDTH), job_int(job, IN_HEIGHT), job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH, HEIGHT}, (Dim){32, 8});
    FOR_EACH_THREAD(job) resize_image(in, out, IN_WIDTH, IN_HEIGHT, WIDTH, HEIGHT);
}
#endif
