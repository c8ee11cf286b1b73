// Turns each column of an image into its running sums, one thread for each column.
#include "../harness/dialect.h"

KERNEL column_scan(const GLOBAL uchar *in, GLOBAL int *sums, int width, int height) {
    int x = INDEX(x);
    if (x >= width) return;
    int sum = 0;
    for (int y = 0; y < height; y++) sums[y * width + x] = sum += in[y * width + x];
}

#ifdef HOST
BENCHMARK(column_scan) {
    enum { WIDTH = 3000, HEIGHT = 1000 };
    uchar *in = job_bytes(job, WIDTH * HEIGHT);
    int *sums = job_output(job, I32, WIDTH * HEIGHT);
    job_int(job, WIDTH), job_int(job, HEIGHT);
    job_shape(job, (Dim){WIDTH}, (Dim){128});
    FOR_EACH_THREAD(job) column_scan(in, sums, WIDTH, HEIGHT);
}
#endif
