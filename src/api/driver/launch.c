/* Kernel launches in the driver API. */
#include "device/launch.h"

#include "api/api.h"

API CUresult cuLaunchKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY, unsigned int gridDimZ,
                            unsigned int blockDimX, unsigned int blockDimY, unsigned int blockDimZ,
                            unsigned int sharedMemBytes, CUstream hStream, void **kernelParams, void **extra) {
    LaunchRequest request = {.entry = f,
                             .blocks = {gridDimX, gridDimY, gridDimZ},
                             .threads = {blockDimX, blockDimY, blockDimZ},
                             .dynamic_shared = sharedMemBytes,
                             .args = kernelParams,
                             .extra = extra};
    return driver_finish(launch_submit(THIS_CALL, &request, hStream));
}

API CUresult cuLaunchCooperativeKernel(CUfunction f, unsigned int gridDimX, unsigned int gridDimY,
                                       unsigned int gridDimZ, unsigned int blockDimX, unsigned int blockDimY,
                                       unsigned int blockDimZ, unsigned int sharedMemBytes, CUstream hStream,
                                       void **kernelParams) {
    LaunchRequest request = {.entry = f,
                             .blocks = {gridDimX, gridDimY, gridDimZ},
                             .threads = {blockDimX, blockDimY, blockDimZ},
                             .dynamic_shared = sharedMemBytes,
                             .args = kernelParams,
                             .cooperative = true};
    return driver_finish(launch_submit(THIS_CALL, &request, hStream));
}

API CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction f, void **kernelParams, void **extra) {
    Call call = THIS_CALL;
    DRIVER_TRY(NEED(call, config));
    LaunchRequest request = {.entry = f,
                             .blocks = {config->gridDimX, config->gridDimY, config->gridDimZ},
                             .threads = {config->blockDimX, config->blockDimY, config->blockDimZ},
                             .dynamic_shared = config->sharedMemBytes,
                             .args = kernelParams,
                             .extra = extra,
                             .attributes = (const cudaLaunchAttribute *)config->attrs,
                             .attribute_count = config->numAttrs};
    return driver_finish(launch_submit(call, &request, config->hStream));
}
