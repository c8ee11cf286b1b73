// A convolution layer with zero padding, one thread for each output, found from a flat index.
#include "../harness/dialect.h"

KERNEL conv_layer(const GLOBAL float *in, const GLOBAL float *weights, GLOBAL float *out, int side, int channels,
                  int size, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    int x = i % side, y = i / side % side, filter = i / (side * side);
    float sum = 0;
    for (int c = 0; c < channels; c++) {
        for (int ky = 0; ky < size; ky++) {
            for (int kx = 0; kx < size; kx++) {
                int from_x = x + kx - size / 2, from_y = y + ky - size / 2;
                if (from_x >= 0 && from_x < side && from_y >= 0 && from_y < side)
                    sum += in[(c * side + from_y) * side + from_x] *
                           weights[((filter * channels + c) * size + ky) * size + kx];
            }
        }
    }
    out[i] = fmaxf(sum, 0);
}

#ifdef HOST
BENCHMARK(conv_layer) {
    enum { SIDE = 56, CHANNELS = 16, FILTERS = 24, SIZE = 3, N = SIDE * SIDE * FILTERS };
    float *in = job_floats(job, SIDE * SIDE * CHANNELS, -1, 1);
    float *weights = job_floats(job, FILTERS * CHANNELS * SIZE * SIZE, -1, 1);
    float *out = job_output(job, F32, N);
    job_int(job, SIDE), job_int(job, CHANNELS), job_int(job, SIZE), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    job->compute_bound = true;
    FOR_EACH_THREAD(job) conv_layer(in, weights, out, SIDE, CHANNELS, SIZE, N);
}
#endif
