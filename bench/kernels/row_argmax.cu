// Finds the largest entry in each row of a matrix, with one thread for each row.
#include "../harness/dialect.h"

KERNEL row_argmax(const GLOBAL float *scores, GLOBAL int *winners, int columns, int rows) {
    int row = INDEX(x);
    if (row >= rows) return;
    int best = 0;
    float largest = scores[row * columns];
    for (int c = 1; c < columns; c++) {
        if (scores[row * columns + c] > largest) {
            largest = scores[row * columns + c];
            best = c;
        }
    }
    winners[row] = best;
}

#ifdef HOST
BENCHMARK(row_argmax) {
    enum { ROWS = 40000, COLUMNS = 91 };
    float *scores = job_floats(job, ROWS * COLUMNS, -1, 1);
    int *winners = job_output(job, I32, ROWS);
    job_int(job, COLUMNS), job_int(job, ROWS);
    job_shape(job, (Dim){ROWS}, (Dim){128});
    FOR_EACH_THREAD(job) row_argmax(scores, winners, COLUMNS, ROWS);
}
#endif
