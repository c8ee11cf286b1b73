// Adds a bias and applies an activation with a hyperbolic tangent, in a grid-stride loop.
#include "../harness/dialect.h"

KERNEL gelu(const GLOBAL float *in, const GLOBAL float *biases, GLOBAL float *out, int columns, int n) {
    for (int i = INDEX(x); i < n; i += GRID_THREADS(x)) {
        float x = in[i] + biases[i % columns];
        out[i] = 0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x)));
    }
}

#ifdef HOST
BENCHMARK(gelu) {
    enum { COLUMNS = 768, N = COLUMNS * 4000 };
    float *in = job_floats(job, N, -3, 3);
    float *biases = job_floats(job, COLUMNS, -1, 1);
    float *out = job_output(job, F32, N);
    job_int(job, COLUMNS), job_int(job, N);
    job_shape(job, (Dim){320 * 256}, (Dim){256});
    FOR_EACH_THREAD(job) gelu(in, biases, out, COLUMNS, N);
}
#endif
