// Multiplies matrices of floats, each thread keeping a 4x4 patch of neighbouring results in registers.
#include "../harness/dialect.h"

#define SIDE 16
#define PATCH 4
#define TILE (SIDE * PATCH)

KERNEL sgemm_patches(const GLOBAL float *a, const GLOBAL float *b, GLOBAL float *c, int n) {
    __shared__ float a_tile[SIDE][TILE + 1], b_tile[SIDE][TILE];
    int tx = THREAD(x), ty = THREAD(y), t = ty * SIDE + tx, left = BLOCK(x) * TILE, top = BLOCK(y) * TILE;
    float sum[PATCH][PATCH] = {{0}};
    for (int start = 0; start < n; start += SIDE) {
        for (int i = t; i < SIDE * TILE; i += SIDE * SIDE) {
            a_tile[i % SIDE][i / SIDE] = a[(top + i / SIDE) * n + start + i % SIDE];
            b_tile[i / TILE][i % TILE] = b[(start + i / TILE) * n + left + i % TILE];
        }
        __syncthreads();
        for (int k = 0; k < SIDE; k++)
            for (int i = 0; i < PATCH; i++)
                for (int j = 0; j < PATCH; j++) sum[i][j] += a_tile[k][ty * PATCH + i] * b_tile[k][tx * PATCH + j];
        __syncthreads();
    }
    for (int i = 0; i < PATCH; i++)
        for (int j = 0; j < PATCH; j++) c[(top + ty * PATCH + i) * n + left + tx * PATCH + j] = sum[i][j];
}

#ifdef HOST
BENCHMARK(sgemm_patches) {
    enum { N = 576 };
    float *a = job_floats(job, N * N, -1, 1), *b = job_floats(job, N * N, -1, 1);
    float *c = job_output(job, F32, N * N);
    job_int(job, N);
    job_shape(job, (Dim){N / PATCH, N / PATCH}, (Dim){SIDE, SIDE});
    job->compute_bound = true;
    for (int y = 0; y < N; y++)
        for (int k = 0; k < N; k++)
            for (int x = 0; x < N; x++) c[y * N + x] += a[y * N + k] * b[k * N + x];
}
#endif
