/* Where a texture's texels lie, and what they are. */
#pragma once

#include "device/texture.h"
#include "routines/texture.h"

/* Fills in the geometry, layers, format, backing and levels of `texture`, with `levels` as their storage. Integer
 * channels are left as integers, except in a surface of a normalized format. */
cudaError_t resource_lay_out(Call call, const TextureRequest *request, Texture *texture,
                             TextureLevel levels[MAX_MIPMAP_LEVELS]);

/* Any other resource ignores a view. */
static inline bool resource_is_array(const CUDA_RESOURCE_DESC *resource) {
    return resource->resType == CU_RESOURCE_TYPE_ARRAY || resource->resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
}
