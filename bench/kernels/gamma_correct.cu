// Raises each byte of an image to a power.
#include "../harness/dialect.h"

KERNEL gamma_correct(const GLOBAL uchar *in, GLOBAL uchar *out, float gamma, int n) {
    int i = INDEX(x);
    if (i < n) out[i] = (uchar)(255 * powf(in[i] / 255.0f, gamma) + 0.5f);
}

#ifdef HOST
BENCHMARK(gamma_correct) {
    enum { N = 3000000 };
    uchar *in = job_bytes(job, N);
    uchar *out = job_output(job, U8, N);
    float gamma = job_float(job, 0.45f);
    job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){512});
    FOR_EACH_THREAD(job) gamma_correct(in, out, gamma, N);
}
#endif
