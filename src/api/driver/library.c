/* The calls for libraries and their kernels that the runtime lacks. */
#include "api/api.h"
#include "device/function.h"
#include "device/loading.h"

API CUresult cuLibraryGetModule(CUmodule *pMod, CUlibrary library) {
    return driver_finish(library_current_instance(THIS_CALL, library, pMod));
}

API CUresult cuKernelGetFunction(CUfunction *pFunc, CUkernel kernel) {
    DRIVER_TRY(NEED(THIS_CALL, pFunc));
    DRIVER_TRY(handle_check(THIS_CALL, &library_kernel_type, kernel));
    return driver_finish(function_named_by(THIS_CALL, kernel, pFunc));
}

API CUresult cuKernelGetLibrary(CUlibrary *pLib, CUkernel kernel) {
    DRIVER_TRY(NEED(THIS_CALL, pLib));
    DRIVER_TRY(handle_check(THIS_CALL, &library_kernel_type, kernel));
    *pLib = kernel->library;
    return CUDA_SUCCESS;
}

API CUresult cuKernelGetName(const char **name, CUkernel kernel) {
    DRIVER_TRY(NEED(THIS_CALL, kernel));
    DRIVER_TRY(handle_check(THIS_CALL, &library_kernel_type, kernel));
    return driver_finish(kernel_name(THIS_CALL, kernel, name));
}

API CUresult cuKernelGetParamInfo(CUkernel kernel, size_t paramIndex, size_t *paramOffset, size_t *paramSize) {
    DRIVER_TRY(NEED(THIS_CALL, kernel));
    DRIVER_TRY(handle_check(THIS_CALL, &library_kernel_type, kernel));
    return driver_finish(kernel_param_info(THIS_CALL, kernel, paramIndex, paramOffset, paramSize));
}

static cudaError_t check_kernel_on(Call call, CUkernel kernel, CUdevice device) {
    TRY(handle_check(call, &library_kernel_type, kernel));
    return device_check(call, device);
}

API CUresult cuKernelGetAttribute(int *pi, CUfunction_attribute attrib, CUkernel kernel, CUdevice dev) {
    Call call = THIS_CALL;
    Demands demands;
    DRIVER_TRY(check_kernel_on(call, kernel, dev));
    DRIVER_TRY(kernel_demands(call, kernel, kernel->tuning[dev], &demands));
    return driver_finish(demands_attribute(call, &demands, attrib, pi));
}

API CUresult cuKernelSetAttribute(CUfunction_attribute attrib, int val, CUkernel kernel, CUdevice dev) {
    DRIVER_TRY(check_kernel_on(THIS_CALL, kernel, dev));
    return driver_finish(kernel_tune_on(THIS_CALL, kernel, dev, attrib, val));
}

API CUresult cuKernelSetCacheConfig(CUkernel kernel, CUfunc_cache config, CUdevice dev) {
    DRIVER_TRY(check_kernel_on(THIS_CALL, kernel, dev));
    return driver_finish(function_take_hint(THIS_CALL, kernel, config, CU_FUNC_CACHE_PREFER_EQUAL));
}
