// The toolkit's libcu++ on top of either compiler's CUDA headers: atomics, barriers, pipelines, and groups that use
// them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda/semaphore>
#include <cuda/std/complex>

namespace cg = cooperative_groups;

constexpr int BLOCK = 128, STAGES = 2, BATCHES = 9;

struct Totals {
    cuda::atomic<int, cuda::thread_scope_device> count, reduced, scanned;
    cuda::atomic<float> sum;
    cuda::atomic<unsigned char> small;
    cuda::std::atomic<long long> large;
    int greatest, guarded, ranks;
};

__device__ cuda::binary_semaphore<cuda::thread_scope_device> lock(1);

__global__ void add_up(Totals *totals) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    totals->count.fetch_add(1, cuda::memory_order_relaxed);
    totals->sum.fetch_add(0.5f);
    totals->small.fetch_add(3);
    totals->large -= thread;
    cuda::atomic_ref<int, cuda::thread_scope_device>(totals->greatest).fetch_max(thread * 7 % 101);
    if (thread % 16 == 0) {
        lock.acquire();
        totals->guarded += thread;
        lock.release();
    }
    auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    cg::reduce_update_async(warp, totals->reduced, thread, cg::plus<int>());
    atomicAdd(&totals->ranks, cg::exclusive_scan_update(warp, totals->scanned, 1));
}

__global__ void staged(const int *in, int *out) {
    __shared__ alignas(16) int tiles[STAGES][BLOCK];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, STAGES> state;
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    auto block = cg::this_thread_block();
    if (threadIdx.x == 0) init(&barrier, block.size());
    auto pipeline = cuda::make_pipeline(block, &state);
    int sum = 0;
    for (int fetched = 0, used = 0; used < BATCHES; used++) {
        for (; fetched < BATCHES && fetched < used + STAGES; fetched++) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, tiles[fetched % STAGES], in + BLOCK * fetched,
                               cuda::aligned_size_t<16>(sizeof *tiles), pipeline);
            pipeline.producer_commit();
        }
        pipeline.consumer_wait();
        sum += tiles[used % STAGES][BLOCK - 1 - threadIdx.x] * (used + 1);
        pipeline.consumer_release();
    }
    block.sync();
    cuda::memcpy_async(block, tiles[0], in, sizeof *tiles, barrier);
    barrier.arrive_and_wait();
    cuda::std::complex<float> z(threadIdx.x, 1);
    out[threadIdx.x] = sum + tiles[0][threadIdx.x ^ 5] + (z * z).real();
}

int main() {
    Totals *totals;
    cudaMallocManaged(&totals, sizeof *totals);
    cudaMemset(totals, 0, sizeof *totals);
    add_up<<<7, 96>>>(totals);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    printf("atomics: %d %g %d %lld %d\n", totals->count.load(), totals->sum.load(), totals->small.load(),
           totals->large.load(), totals->greatest);
    printf("semaphore: %d\n", totals->guarded);
    printf("groups: %d %d %d\n", totals->reduced.load(), totals->scanned.load(), totals->ranks);

    int *in, *out;
    cudaMallocManaged(&in, BATCHES * BLOCK * sizeof *in);
    cudaMallocManaged(&out, BLOCK * sizeof *out);
    for (int i = 0; i < BATCHES * BLOCK; i++) in[i] = i * i % 97;
    staged<<<1, BLOCK>>>(in, out);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    unsigned hash = 0;
    for (int i = 0; i < BLOCK; i++) hash = 31 * hash + out[i];
    printf("pipeline: %08x\n", hash);
}
