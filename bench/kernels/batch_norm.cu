// Scales and shifts each channel of a stack of images, finding the channel from a flat index.
#include "../harness/dialect.h"

KERNEL batch_norm(const GLOBAL float *in, const GLOBAL float *means, const GLOBAL float *variances, GLOBAL float *out,
                  int area, int channels, int n) {
    for (int i = INDEX(x); i < n; i += GRID_THREADS(x)) {
        int channel = i / area % channels;
        out[i] = fmaxf((in[i] - means[channel]) / sqrtf(variances[channel] + 1e-5f), 0);
    }
}

#ifdef HOST
BENCHMARK(batch_norm) {
    enum { AREA = 28 * 28, CHANNELS = 96, N = AREA * CHANNELS * 32 };
    float *in = job_floats(job, N, -1, 1);
    float *means = job_floats(job, CHANNELS, -1, 1), *variances = job_floats(job, CHANNELS, 0.5f, 1);
    float *out = job_output(job, F32, N);
    job_int(job, AREA), job_int(job, CHANNELS), job_int(job, N);
    job_shape(job, (Dim){1024 * 512}, (Dim){512});
    FOR_EACH_THREAD(job) batch_norm(in, means, variances, out, AREA, CHANNELS, N);
}
#endif
