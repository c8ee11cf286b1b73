// A layer of a neural network with a logistic activation, one thread for each output of each sample.
#include "../harness/dialect.h"

KERNEL dense_layer(const GLOBAL float *in, const GLOBAL float *weights, GLOBAL float *out, int inputs, int outputs,
                   int samples) {
    int output = INDEX(x), sample = INDEX(y);
    if (output >= outputs || sample >= samples) return;
    float sum = 0;
    for (int k = 0; k < inputs; k++) sum += in[sample * inputs + k] * weights[output * inputs + k];
    out[sample * outputs + output] = 1 / (1 + expf(-sum));
}

#ifdef HOST
BENCHMARK(dense_layer) {
    enum { INPUTS = 200, OUTPUTS = 300, SAMPLES = 250 };
    float *in = job_floats(job, SAMPLES * INPUTS, -1, 1), *weights = job_floats(job, OUTPUTS * INPUTS, -0.2f, 0.2f);
    float *out = job_output(job, F32, SAMPLES * OUTPUTS);
    job_int(job, INPUTS), job_int(job, OUTPUTS), job_int(job, SAMPLES);
    job_shape(job, (Dim){OUTPUTS, SAMPLES}, (Dim){16, 16});
    job->compute_bound = true;
    FOR_EACH_THREAD(job) dense_layer(in, weights, out, INPUTS, OUTPUTS, SAMPLES);
}
#endif
