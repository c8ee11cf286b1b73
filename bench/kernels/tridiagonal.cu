// Solves a tridiagonal system of doubles in each thread, with its scratch row in a local array.
#include "../harness/dialect.h"

#define LENGTH 48

KERNEL tridiagonal(const GLOBAL double *diagonals, const GLOBAL double *sides, GLOBAL double *solutions, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    double upper[LENGTH], value = 0, factor = 0;
    for (int k = 0; k < LENGTH; k++) {
        double pivot = diagonals[k * n + i] - factor;
        upper[k] = factor = 1 / pivot;
        solutions[k * n + i] = value = (sides[k * n + i] + value) / pivot;
    }
    for (int k = LENGTH - 2; k >= 0; k--) solutions[k * n + i] = value = solutions[k * n + i] + upper[k] * value;
}

#ifdef HOST
BENCHMARK(tridiagonal) {
    enum { N = 15000 };
    double *diagonals = job_doubles(job, LENGTH * N, 3, 4), *sides = job_doubles(job, LENGTH * N, -1, 1);
    double *solutions = job_output(job, F64, LENGTH * N);
    job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){128});
    FOR_EACH_THREAD(job) tridiagonal(diagonals, sides, solutions, N);
}
#endif
