// One level of a breadth-first search: each node of the frontier marks its unvisited neighbours.
#include "../harness/dialect.h"

KERNEL bfs_level(const GLOBAL int *starts, const GLOBAL int *edges, const GLOBAL int *levels, GLOBAL uchar *reached,
                 int level, int nodes) {
    int node = INDEX(x);
    if (node >= nodes || levels[node] != level) return;
    for (int e = starts[node]; e < starts[node + 1]; e++) {
        int neighbour = edges[e];
        if (levels[neighbour] < 0) reached[neighbour] = 1;
    }
}

#ifdef HOST
BENCHMARK(bfs_level) {
    enum { NODES = 600000, LEVEL = 2 };
    int *starts = job_ints(job, NODES + 1, 2, 14);
    starts[0] = 0;
    for (int node = 1; node <= NODES; node++) starts[node] += starts[node - 1];
    int *edges = job_ints(job, starts[NODES], 0, NODES);
    int *levels = job_ints(job, NODES, -4, LEVEL + 1);
    uchar *reached = job_output(job, U8, NODES);
    job_int(job, LEVEL), job_int(job, NODES);
    job_shape(job, (Dim){NODES}, (Dim){512});
    FOR_EACH_THREAD(job) bfs_level(starts, edges, levels, reached, LEVEL, NODES);
}
#endif
