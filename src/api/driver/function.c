/* Function attributes and occupancy in the driver API. */
#include "device/function.h"

#include "api/api.h"

API CUresult cuFuncGetAttribute(int *pi, CUfunction_attribute attrib, CUfunction hfunc) {
    Demands demands;
    DRIVER_TRY(demands_named_by(THIS_CALL, hfunc, &demands));
    return driver_finish(demands_attribute(THIS_CALL, &demands, attrib, pi));
}

API CUresult cuFuncGetModule(CUmodule *hmod, CUfunction hfunc) {
    DRIVER_TRY(NEED(THIS_CALL, hmod));
    DRIVER_TRY(handle_check(THIS_CALL, &function_type, hfunc));
    *hmod = hfunc->instance;
    return CUDA_SUCCESS;
}

/* Compiling needs a block shape, so loading goes as far as reading the kernel. */
API CUresult cuFuncLoad(CUfunction function) {
    Demands demands;
    return driver_finish(demands_named_by(THIS_CALL, function, &demands));
}

API CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction function) {
    DRIVER_TRY(NEED(THIS_CALL, state));
    DRIVER_TRY(handle_check(THIS_CALL, &function_type, function));
    *state = CU_FUNCTION_LOADING_STATE_LOADED;
    return CUDA_SUCCESS;
}

API CUresult cuOccupancyMaxPotentialBlockSize(int *minGridSize, int *blockSize, CUfunction func,
                                              CUoccupancyB2DSize blockSizeToDynamicSMemSize, size_t dynamicSMemSize,
                                              int blockSizeLimit) {
    BlockSearch search = {func, blockSizeToDynamicSMemSize, dynamicSMemSize, blockSizeLimit, 0};
    return driver_finish(occupancy_best_block(THIS_CALL, search, minGridSize, blockSize));
}

API CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *minGridSize, int *blockSize, CUfunction func,
                                                       CUoccupancyB2DSize blockSizeToDynamicSMemSize,
                                                       size_t dynamicSMemSize, int blockSizeLimit, unsigned int flags) {
    BlockSearch search = {func, blockSizeToDynamicSMemSize, dynamicSMemSize, blockSizeLimit, flags};
    return driver_finish(occupancy_best_block(THIS_CALL, search, minGridSize, blockSize));
}
