/* Starting the driver, its errors and its devices. */
#include "api/api.h"
#include "device/attributes.h"
#include "device/element.h"
#include "memory/memory.h"

#include <stdio.h>

API CUresult cuInit(unsigned flags) {
    DRIVER_TRY(check_no_flags(THIS_CALL, flags));
    DRIVER_TRY(device_start(THIS_CALL));
    return driver_finish(device_ready(THIS_CALL));
}

API CUresult cuGetErrorName(CUresult error, const char **pStr) {
    DRIVER_TRY(NEED(THIS_CALL, pStr));
    *pStr = error_info(error).driver_name;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

API CUresult cuGetErrorString(CUresult error, const char **pStr) {
    DRIVER_TRY(NEED(THIS_CALL, pStr));
    *pStr = error_info(error).driver_name ? error_info(error).text : NULL;
    return *pStr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

API CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    DRIVER_TRY(device_check(THIS_CALL, ordinal));
    DRIVER_TRY(NEED(THIS_CALL, device));
    *device = ordinal;
    return CUDA_SUCCESS;
}

API CUresult cuDeviceGetName(char *name, int len, CUdevice dev) {
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, name));
    if (len <= 0) return driver_finish(refuse(THIS_CALL, cudaErrorInvalidValue, "the buffer's length is %d", len));
    snprintf(name, (size_t)len, DEVICE_NAME);
    return CUDA_SUCCESS;
}

API CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice dev) {
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, uuid));
    *uuid = device_uuid(dev);
    return CUDA_SUCCESS;
}

API CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice dev) {
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, bytes));
    *bytes = memory_capacity();
    return CUDA_SUCCESS;
}

API CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *maxWidthInElements, CUarray_format format, unsigned numChannels,
                                                CUdevice dev) {
    ElementFormat element;
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, maxWidthInElements));
    DRIVER_TRY(element_from_driver(THIS_CALL, format, numChannels, &element));
    *maxWidthInElements = element_most_in_buffer(element);
    return CUDA_SUCCESS;
}

API CUresult cuDeviceGetExecAffinitySupport(int *pi, CUexecAffinityType type, CUdevice dev) {
    (void)type;
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, pi));
    *pi = false;
    return CUDA_SUCCESS;
}

API CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice dev) {
    DRIVER_TRY(device_ready(THIS_CALL));
    DRIVER_TRY(device_attribute_query(THIS_CALL, dev, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, major));
    return driver_finish(device_attribute_query(THIS_CALL, dev, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, minor));
}

API CUresult cuDeviceGetProperties(CUdevprop *prop, CUdevice dev) {
    struct cudaDeviceProp all;
    DRIVER_TRY(device_check(THIS_CALL, dev));
    DRIVER_TRY(NEED(THIS_CALL, prop));
    device_properties(dev, &all);
    *prop = (CUdevprop){
        .maxThreadsPerBlock = all.maxThreadsPerBlock,
        .maxThreadsDim = {all.maxThreadsDim[0], all.maxThreadsDim[1], all.maxThreadsDim[2]},
        .maxGridSize = {all.maxGridSize[0], all.maxGridSize[1], all.maxGridSize[2]},
        .sharedMemPerBlock = (int)all.sharedMemPerBlock,
        .totalConstantMemory = (int)all.totalConstMem,
        .SIMDWidth = all.warpSize,
        .memPitch = (int)all.memPitch,
        .regsPerBlock = all.regsPerBlock,
        .clockRate = device_attribute(dev, CU_DEVICE_ATTRIBUTE_CLOCK_RATE),
        .textureAlign = (int)all.textureAlignment,
    };
    return CUDA_SUCCESS;
}
