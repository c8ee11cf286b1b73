// One radix-2 stage of a fast Fourier transform of interleaved complex numbers.
#include "../harness/dialect.h"

KERNEL fft_stage(const GLOBAL float *in, GLOBAL float *out, int span, int pairs) {
    int i = INDEX(x);
    if (i >= pairs) return;
    int k = i & (span - 1), to = 2 * (i - k) + k;
    float angle = -3.14159265f * k / span, c = cosf(angle), s = sinf(angle);
    float re = in[2 * (i + pairs)] * c - in[2 * (i + pairs) + 1] * s;
    float im = in[2 * (i + pairs)] * s + in[2 * (i + pairs) + 1] * c;
    out[2 * to] = in[2 * i] + re;
    out[2 * to + 1] = in[2 * i + 1] + im;
    out[2 * (to + span)] = in[2 * i] - re;
    out[2 * (to + span) + 1] = in[2 * i + 1] - im;
}

#ifdef HOST
BENCHMARK(fft_stage) {
    enum { PAIRS = 1 << 20, SPAN = 1 << 9 };
    float *in = job_floats(job, 4 * PAIRS, -1, 1);
    float *out = job_output(job, F32, 4 * PAIRS);
    job_int(job, SPAN), job_int(job, PAIRS);
    job_shape(job, (Dim){PAIRS}, (Dim){128});
    FOR_EACH_THREAD(job) fft_stage(in, out, SPAN, PAIRS);
}
#endif
