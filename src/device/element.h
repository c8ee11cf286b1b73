/* The elements of arrays and textures, as each API describes them. */
#pragma once

#include "device/refuse.h"

#include <cuda.h>

typedef struct {
    CUarray_format format;
    unsigned channels;
    unsigned size;                   /* of all channels, in bytes */
    enum cudaChannelFormatKind base; /* what each channel stores: a signed or unsigned integer, or a float */
    bool normalized;                 /* the format itself says that its integers are fractions */
} ElementFormat;

cudaError_t element_from_driver(Call call, CUarray_format format, unsigned channels, ElementFormat *element);
cudaError_t element_from_runtime(Call call, const struct cudaChannelFormatDesc *desc, ElementFormat *element);
cudaError_t element_from_view(Call call, CUresourceViewFormat format, ElementFormat *element);
struct cudaChannelFormatDesc element_to_runtime(ElementFormat element);

static inline bool element_is_integer(ElementFormat element) { return element.base != cudaChannelFormatKindFloat; }

/* How many of them a texture of linear memory can have. */
size_t element_most_in_buffer(ElementFormat element);
