/* Each thread has its own last reason. */
#include "gpu/library/status.h"

#include "gpu/engine/context.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char reason[256];

const char *heddle_last_error(void) { return reason; }

heddle_status status_fail(CUresult code, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vsnprintf(reason, sizeof reason, format, args);
    va_end(args);
    return (heddle_status)code;
}

heddle_status status_from_driver(CUresult code, const char *what) {
    if (code == CUDA_SUCCESS) return CUDA_SUCCESS;
    const char *name = NULL;
    driver.cuGetErrorName(code, &name);
    return status_fail(code, "the driver failed to %s: %s", what, name ? name : "unknown error");
}

heddle_status status_of_context(void) {
    if (!driver_load())
        return status_fail(CUDA_ERROR_NO_DEVICE, "there is no CUDA driver (libcuda.so.1) of version 12 or newer");
    if (context_current()) return CUDA_SUCCESS;
    CUcontext context = NULL;
    CUdevice device = 0;
    CUresult result = driver.cuInit(0);
    if (result == CUDA_SUCCESS) result = driver.cuDeviceGet(&device, 0);
    if (result == CUDA_SUCCESS) result = driver.cuDevicePrimaryCtxRetain(&context, device);
    if (result == CUDA_SUCCESS) result = driver.cuCtxSetCurrent(context);
    if (result == CUDA_SUCCESS && !context_current()) result = CUDA_ERROR_INVALID_CONTEXT;
    return status_from_driver(result, "start device 0");
}
