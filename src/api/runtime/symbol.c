/* Copies to and from the variables of device code, and their addresses. */
#include "api/api.h"
#include "device/registry.h"
#include "device/transfer_params.h"

static cudaError_t copy_to_symbol(Call call, SymbolCopy copy, const void *src, cudaStream_t stream, TransferMode mode) {
    Transfer transfer;
    TRY(transfer_to_symbol(call, copy, src, &transfer));
    return transfer_submit(call, &transfer, stream, mode);
}

static cudaError_t copy_from_symbol(Call call, SymbolCopy copy, void *dst, cudaStream_t stream, TransferMode mode) {
    Transfer transfer;
    TRY(transfer_from_symbol(call, copy, dst, &transfer));
    return transfer_submit(call, &transfer, stream, mode);
}

API cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                                   enum cudaMemcpyKind kind) {
    return api_finish(
        copy_to_symbol(THIS_CALL, (SymbolCopy){symbol, offset, count, kind}, src, NULL, TRANSFER_BLOCKING));
}

API cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                     enum cudaMemcpyKind kind) {
    return api_finish(
        copy_from_symbol(THIS_CALL, (SymbolCopy){symbol, offset, count, kind}, dst, NULL, TRANSFER_BLOCKING));
}

API cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count, size_t offset,
                                        enum cudaMemcpyKind kind, cudaStream_t stream) {
    return api_finish(
        copy_to_symbol(THIS_CALL, (SymbolCopy){symbol, offset, count, kind}, src, stream, TRANSFER_ASYNC));
}

API cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                          enum cudaMemcpyKind kind, cudaStream_t stream) {
    return api_finish(
        copy_from_symbol(THIS_CALL, (SymbolCopy){symbol, offset, count, kind}, dst, stream, TRANSFER_ASYNC));
}

API cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
    uint64_t address;
    RUNTIME_TRY(symbol_resolve(THIS_CALL, symbol, &address, &(size_t){0}));
    RUNTIME_TRY(NEED(THIS_CALL, devPtr));
    *devPtr = pointer_to(address);
    return cudaSuccess;
}

API cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    size_t found;
    RUNTIME_TRY(symbol_resolve(THIS_CALL, symbol, &(uint64_t){0}, &found));
    RUNTIME_TRY(NEED(THIS_CALL, size));
    *size = found;
    return cudaSuccess;
}
