/* Lets one kernel source compile as CUDA, as OpenCL C and, for the expected values, as plain C.
 *
 * Kernels are written in CUDA's terms. Each language gets its own usual way to find a thread's index, so that no
 * compiler has to see through a foreign idiom. */

#if defined(__CUDACC__)

#define KERNEL extern "C" __global__ void
#define DEVICE static __device__
#define GLOBAL

#define THREAD(axis) ((int)threadIdx.axis)
#define BLOCK(axis) ((int)blockIdx.axis)
#define BLOCK_SIZE(axis) ((int)blockDim.axis)
#define INDEX(axis) ((int)(blockIdx.axis * blockDim.axis + threadIdx.axis))
#define GRID_THREADS(axis) ((int)(gridDim.axis * blockDim.axis))

typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#elif defined(__OPENCL_VERSION__)

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define KERNEL __kernel void
#define DEVICE static
#define GLOBAL __global

#define AXIS_x 0
#define AXIS_y 1
#define AXIS_z 2
#define THREAD(axis) ((int)get_local_id(AXIS_##axis))
#define BLOCK(axis) ((int)get_group_id(AXIS_##axis))
#define BLOCK_SIZE(axis) ((int)get_local_size(AXIS_##axis))
#define INDEX(axis) ((int)get_global_id(AXIS_##axis))
#define GRID_THREADS(axis) ((int)get_global_size(AXIS_##axis))

#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define atomicAdd atomic_add
#define atomicMin atomic_min
#define make_float4 (float4)

#define cosf cos
#define expf exp
#define fabsf fabs
#define floorf floor
#define fmaxf fmax
#define fminf fmin
#define logf log
#define powf pow
#define rsqrtf rsqrt
#define sinf sin
#define sqrtf sqrt
#define tanhf tanh

#else

#define HOST
#include "job.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

#define KERNEL __attribute__((unused)) static void
#define DEVICE static
#define GLOBAL

#define THREAD(axis) (host_thread.thread.axis)
#define BLOCK(axis) (host_thread.block.axis)
#define BLOCK_SIZE(axis) (host_thread.block_size.axis)
#define INDEX(axis) (BLOCK(axis) * BLOCK_SIZE(axis) + THREAD(axis))
#define GRID_THREADS(axis) (host_thread.grid_size.axis * BLOCK_SIZE(axis))

/* A kernel with barriers compiles here but cannot run: its file computes the expected values another way. */
#define __shared__ static
#define __syncthreads() abort()
#define atomicAdd(address, value) __atomic_fetch_add(address, value, __ATOMIC_RELAXED)
#define atomicMin(address, value) (*(address) = min(*(address), value))
#define make_float4(...) ((float4){__VA_ARGS__})

typedef unsigned char uchar;
typedef struct {
    float x, y, z, w;
} float4;

static inline int min(int a, int b) { return MIN(a, b); }
static inline int max(int a, int b) { return MAX(a, b); }
static inline float rsqrtf(float x) { return 1 / sqrtf(x); }

#endif
