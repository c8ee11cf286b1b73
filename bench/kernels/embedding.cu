// Copies the row of a table that each token names, with 64-bit indices.
#include "../harness/dialect.h"

KERNEL embedding(const GLOBAL int *tokens, const GLOBAL float *table, GLOBAL float *out, int columns, int n) {
    size_t i = INDEX(x);
    if (i >= (size_t)n) return;
    size_t token = tokens[i / columns];
    out[i] = table[token * columns + i % columns];
}

#ifdef HOST
BENCHMARK(embedding) {
    enum { WORDS = 8000, COLUMNS = 300, TOKENS = 8000, N = TOKENS * COLUMNS };
    int *tokens = job_ints(job, TOKENS, 0, WORDS);
    float *table = job_floats(job, WORDS * COLUMNS, -1, 1);
    float *out = job_output(job, F32, N);
    job_int(job, COLUMNS), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    FOR_EACH_THREAD(job) embedding(tokens, table, out, COLUMNS, N);
}
#endif
