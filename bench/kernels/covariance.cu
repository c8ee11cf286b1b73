// The upper triangle of a covariance matrix of doubles, one thread for each entry.
#include "../harness/dialect.h"

KERNEL covariance(const GLOBAL double *samples, GLOBAL double *matrix, int count, int n) {
    int j = INDEX(x), i = INDEX(y);
    if (j >= n || i > j) return;
    double sum = 0;
    for (int k = 0; k < count; k++) sum += samples[k * n + i] * samples[k * n + j];
    matrix[i * n + j] = matrix[j * n + i] = sum / (count - 1);
}

#ifdef HOST
BENCHMARK(covariance) {
    enum { N = 420, COUNT = 400 };
    double *samples = job_doubles(job, COUNT * N, -1, 1);
    double *matrix = job_output(job, F64, N * N);
    job_int(job, COUNT), job_int(job, N);
    job_shape(job, (Dim){N, N}, (Dim){32, 8});
    job->compute_bound = true;
    FOR_EACH_THREAD(job) covariance(samples, matrix, COUNT, N);
}
#endif
