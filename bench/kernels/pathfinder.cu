// Several rows of a shortest path down a grid, each block passing its row through shared memory.
#include "../harness/dialect.h"

#define THREADS 256

KERNEL pathfinder(const GLOBAL int *walls, GLOBAL int *costs, int columns, int rows) {
    __shared__ int previous[THREADS];
    int t = THREAD(x), x = INDEX(x), west = max(t - 1, 0), east = min(t + 1, THREADS - 1), cost = 0;
    for (int row = 0; row < rows; row++) {
        previous[t] = cost;
        __syncthreads();
        cost = walls[row * columns + x] + min(previous[t], min(previous[west], previous[east]));
        __syncthreads();
    }
    costs[x] = cost;
}

#ifdef HOST
BENCHMARK(pathfinder) {
    enum { COLUMNS = THREADS * 390, ROWS = 30 };
    int *walls = job_ints(job, COLUMNS * ROWS, 0, 10);
    int *costs = job_output(job, I32, COLUMNS);
    job_int(job, COLUMNS), job_int(job, ROWS);
    job_shape(job, (Dim){COLUMNS}, (Dim){THREADS});
    for (int row = 0; row < ROWS; row++) {
        for (int x = 0, west = 0; x < COLUMNS; x++) {
            int here = costs[x], east = (x + 1) % THREADS ? costs[x + 1] : here;
            costs[x] = walls[row * COLUMNS + x] + min(here, min(x % THREADS ? west : here, east));
            west = here;
        }
    }
}
#endif
