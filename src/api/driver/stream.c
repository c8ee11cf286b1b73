/* The calls for streams that the runtime lacks. */
#include "api/api.h"
#include "device/stream_value.h"

API CUresult cuStreamGetCtx_v2(CUstream stream, CUcontext *pCtx, CUgreenCtx *pGreenCtx) {
    if (!pGreenCtx) DRIVER_TRY(NEED(THIS_CALL, pCtx));
    DRIVER_TRY(stream_resolve(THIS_CALL, stream, &stream));
    if (pCtx) *pCtx = stream_context(stream);
    if (pGreenCtx) *pGreenCtx = NULL;
    return CUDA_SUCCESS;
}

API CUresult cuStreamGetGreenCtx(CUstream stream, CUgreenCtx *phCtx) {
    DRIVER_TRY(NEED(THIS_CALL, phCtx));
    DRIVER_TRY(stream_resolve(THIS_CALL, stream, &stream));
    *phCtx = NULL;
    return CUDA_SUCCESS;
}

API CUresult cuStreamBatchMemOp_v2(CUstream stream, unsigned count, CUstreamBatchMemOpParams *paramArray,
                                   unsigned flags) {
    return driver_finish(word_operations_submit(THIS_CALL, stream, paramArray, count, flags));
}

static CUresult submit_one(Call call, CUstreamBatchMemOpType type, CUstream stream, CUdeviceptr address,
                           cuuint64_t value, unsigned flags) {
    CUstreamBatchMemOpParams operation = {
        .waitValue = {.operation = type, .address = address, .value64 = value, .flags = flags}};
    return driver_finish(word_operations_submit(call, stream, &operation, 1, 0));
}

API CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr addr, cuuint32_t value, unsigned flags) {
    return submit_one(THIS_CALL, CU_STREAM_MEM_OP_WAIT_VALUE_32, stream, addr, value, flags);
}

API CUresult cuStreamWaitValue64_v2(CUstream stream, CUdeviceptr addr, cuuint64_t value, unsigned flags) {
    return submit_one(THIS_CALL, CU_STREAM_MEM_OP_WAIT_VALUE_64, stream, addr, value, flags);
}

API CUresult cuStreamWriteValue32_v2(CUstream stream, CUdeviceptr addr, cuuint32_t value, unsigned flags) {
    return submit_one(THIS_CALL, CU_STREAM_MEM_OP_WRITE_VALUE_32, stream, addr, value, flags);
}

API CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr addr, cuuint64_t value, unsigned flags) {
    return submit_one(THIS_CALL, CU_STREAM_MEM_OP_WRITE_VALUE_64, stream, addr, value, flags);
}
