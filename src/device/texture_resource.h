/* Where a texture's texels lie, and what they are. */
#pragma once

#include "device/texture.h"
#include "routines/texture.h"

/* Fills in the geometry, layers, format, backing and levels of `texture`, with `levels` as their storage. Integer
 * channels are left as integers, except in a surface of a normalized format. */
cudaError_t resource_lay_out(Call call, const TextureRequest *request, Texture *texture,
                             TextureLevel levels[MAX_MIPMAP_LEVELS]);
