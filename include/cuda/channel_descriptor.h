/* cudaCreateChannelDesc<T>() and the descriptors of half-precision channels. */
#pragma once

#include "cuda_runtime_api.h"
#include "vector_types.h"

#ifdef __cplusplus
static __HEDDLE_INLINE cudaChannelFormatDesc __heddle_channels(int count, int bits, cudaChannelFormatKind kind) {
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind);
}

template <class _T> __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDesc() {
    return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_CHANNELS(T, count, kind)                                                                              \
    template <> __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                                     \
        return __heddle_channels(count, 8 * sizeof(T) / count, kind);                                                  \
    }

#define __HEDDLE_CHANNEL_FAMILY(name, T, kind)                                                                         \
    __HEDDLE_CHANNELS(T, 1, kind)                                                                                      \
    __HEDDLE_CHANNELS(name##1, 1, kind) __HEDDLE_CHANNELS(name##2, 2, kind) __HEDDLE_CHANNELS(name##4, 4, kind)

template <cudaChannelFormatKind _Kind> __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDesc() {
    return cudaCreateChannelDesc(0, 0, 0, 0, cudaChannelFormatKindNone);
}

#define __HEDDLE_NORMALIZED(kind, bits, count)                                                                         \
    template <> __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDesc<kind##bits##X##count>() {                  \
        return __heddle_channels(count, bits, kind##bits##X##count);                                                   \
    }

#define __HEDDLE_NORMALIZED_FAMILY(kind, bits)                                                                         \
    __HEDDLE_NORMALIZED(kind, bits, 1) __HEDDLE_NORMALIZED(kind, bits, 2) __HEDDLE_NORMALIZED(kind, bits, 4)

#define __HEDDLE_HALF_CHANNELS(suffix, count)                                                                          \
    static __HEDDLE_INLINE cudaChannelFormatDesc cudaCreateChannelDescHalf##suffix() {                                 \
        return __heddle_channels(count, 16, cudaChannelFormatKindFloat);                                               \
    }

/* clang-format off */
__HEDDLE_CHANNELS(char, 1, (char)-1 < 0 ? cudaChannelFormatKindSigned : cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(char, signed char, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(uchar, unsigned char, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(short, short, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(ushort, unsigned short, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(int, int, cudaChannelFormatKindSigned)
__HEDDLE_CHANNEL_FAMILY(uint, unsigned, cudaChannelFormatKindUnsigned)
__HEDDLE_CHANNEL_FAMILY(float, float, cudaChannelFormatKindFloat)
__HEDDLE_NORMALIZED_FAMILY(cudaChannelFormatKindSignedNormalized, 8)
__HEDDLE_NORMALIZED_FAMILY(cudaChannelFormatKindSignedNormalized, 16)
__HEDDLE_NORMALIZED_FAMILY(cudaChannelFormatKindUnsignedNormalized, 8)
__HEDDLE_NORMALIZED_FAMILY(cudaChannelFormatKindUnsignedNormalized, 16)
__HEDDLE_HALF_CHANNELS(, 1) __HEDDLE_HALF_CHANNELS(1, 1) __HEDDLE_HALF_CHANNELS(2, 2) __HEDDLE_HALF_CHANNELS(4, 4)
/* clang-format on */
#endif
