/* Arrays and mipmapped arrays. */
#include "device/array.h"

#include "api/api.h"

API struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind f) {
    return (struct cudaChannelFormatDesc){x, y, z, w, f};
}

static cudaError_t read_element(Call call, const struct cudaChannelFormatDesc *desc, struct cudaExtent extent,
                                ElementFormat *element) {
    if (!extent.width) return refuse(call, cudaErrorInvalidValue, "an array's width must not be 0");
    return element_from_runtime(call, desc, element);
}

static cudaError_t create(Call call, cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                          struct cudaExtent extent, unsigned flags) {
    ElementFormat element;
    Array *made;
    TRY(NEED(call, array));
    *array = NULL;
    TRY(read_element(call, desc, extent, &element));
    TRY(array_create(call, element, extent, flags, &made));
    *array = (cudaArray_t)made;
    return cudaSuccess;
}

API cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc, size_t width,
                                size_t height, unsigned flags) {
    return api_finish(create(THIS_CALL, array, desc, (struct cudaExtent){width, height, 0}, flags));
}

API cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *desc,
                                  struct cudaExtent extent, unsigned flags) {
    return api_finish(create(THIS_CALL, array, desc, extent, flags));
}

API cudaError_t cudaFreeArray(cudaArray_t array) { return api_finish(array_destroy(THIS_CALL, array)); }

API cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *desc, struct cudaExtent *extent, unsigned *flags,
                                 cudaArray_t array) {
    Array *found;
    cudaError_t error = array_query(THIS_CALL, array, &found);
    if (desc) *desc = error ? (struct cudaChannelFormatDesc){0} : element_to_runtime(found->element);
    if (extent) *extent = error ? (struct cudaExtent){0} : found->extent;
    if (flags) *flags = error ? 0 : found->flags;
    return api_finish(error);
}

API cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc, cudaArray_const_t array) {
    Array *found;
    RUNTIME_TRY(NEED(THIS_CALL, desc));
    RUNTIME_TRY(array_query(THIS_CALL, array, &found));
    *desc = element_to_runtime(found->element);
    return cudaSuccess;
}

API cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmappedArray, const struct cudaChannelFormatDesc *desc,
                                         struct cudaExtent extent, unsigned numLevels, unsigned flags) {
    Call call = THIS_CALL;
    ElementFormat element;
    Mipmap *made;
    RUNTIME_TRY(NEED(call, mipmappedArray));
    *mipmappedArray = NULL;
    RUNTIME_TRY(read_element(call, desc, extent, &element));
    RUNTIME_TRY(mipmap_create(call, element, extent, flags, numLevels, &made));
    *mipmappedArray = (cudaMipmappedArray_t)made;
    return cudaSuccess;
}

API cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *levelArray, cudaMipmappedArray_const_t mipmappedArray,
                                           unsigned level) {
    Call call = THIS_CALL;
    Mipmap *mipmap;
    RUNTIME_TRY(mipmap_resolve(call, mipmappedArray, &mipmap));
    RUNTIME_TRY(NEED(call, levelArray));
    if (level >= mipmap->level_count)
        return api_finish(
            refuse(call, cudaErrorInvalidValue, "there is no level %u; the array has %u", level, mipmap->level_count));
    *levelArray = (cudaArray_t)mipmap->levels[level];
    return cudaSuccess;
}

API cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmappedArray) {
    return api_finish(mipmap_destroy(THIS_CALL, mipmappedArray));
}
