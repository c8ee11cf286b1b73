/* Reads through texture objects. Each comes in two forms: T tex2D<T>(texture, x, y) and tex2D(&value, texture, x, y).
 */
#pragma once

#include "../texture_types.h"
#include "../vector_types.h"

/* The type of a texel's components. */
template <class _T> static __HEDDLE_DEVICE auto __heddle_component(_T *texel, int) -> decltype(texel->x);
template <class _T> static __HEDDLE_DEVICE _T __heddle_component(_T *texel, long);

template <class _T> struct __heddle_texel {
    typedef decltype(__heddle_component((_T *)nullptr, 0)) _Component;
    static_assert(std::is_arithmetic<_Component>::value && sizeof(_Component) <= 4,
                  "a texture gives one to four floats, or integers of up to 32 bits");
    static constexpr bool is_float = std::is_floating_point<_Component>::value;
    static constexpr bool is_signed = std::is_signed<_Component>::value;

    static __HEDDLE_DEVICE _T from(const unsigned (&words)[4]) {
        _Component components[4];
        for (int i = 0; i < 4; i++)
            components[i] = is_float ? (_Component) __builtin_bit_cast(float, words[i]) : (_Component)words[i];
        _T texel;
        __builtin_memcpy(&texel, components, sizeof texel);
        return texel;
    }
};

/* The texture is operand 4, and the others follow. */
#define __HEDDLE_FETCH_AS(type, instruction, coordinate, address, ...)                                                 \
    asm volatile(instruction ".v4." type "." coordinate " {%0, %1, %2, %3}, " address ";"                              \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                                      \
                 : "l"(texture), __VA_ARGS__)

#define __HEDDLE_FETCH_WORDS(...)                                                                                      \
    if (__heddle_texel<_T>::is_float)                                                                                  \
        __HEDDLE_FETCH_AS("f32", __VA_ARGS__);                                                                         \
    else if (__heddle_texel<_T>::is_signed)                                                                            \
        __HEDDLE_FETCH_AS("s32", __VA_ARGS__);                                                                         \
    else                                                                                                               \
        __HEDDLE_FETCH_AS("u32", __VA_ARGS__)

#define __HEDDLE_TEXTURE(name, parameters, ...)                                                                        \
    template <class _T> static __HEDDLE_DEVICE _T name(cudaTextureObject_t texture, __HEDDLE_UNPACK parameters) {      \
        unsigned words[4];                                                                                             \
        __HEDDLE_FETCH_WORDS(__VA_ARGS__);                                                                             \
        return __heddle_texel<_T>::from(words);                                                                        \
    }                                                                                                                  \
    template <class _T, class... _Arguments>                                                                           \
    static __HEDDLE_DEVICE void name(_T *texel, cudaTextureObject_t texture, _Arguments... arguments) {                \
        *texel = name<_T>(texture, arguments...);                                                                      \
    }

/* A geometry's plain, Lod and Grad reads. In `address` the coordinates are operands 5 to 8. */
#define __HEDDLE_TEXTURES(name, geometry, parameters, address, Gradient, gradients, ...)                               \
    __HEDDLE_TEXTURE(name, parameters, "tex." geometry, "f32", "[%4, " address "]", __VA_ARGS__)                       \
    __HEDDLE_TEXTURE(name##Lod, (__HEDDLE_UNPACK parameters, float level), "tex.level." geometry, "f32",               \
                     "[%4, " address "], %[level]", __VA_ARGS__, [level] "f"(level))                                   \
    __HEDDLE_TEXTURE(name##Grad, (__HEDDLE_UNPACK parameters, Gradient dx, Gradient dy), "tex.grad." geometry, "f32",  \
                     "[%4, " address "], " gradients##_TEXT, __VA_ARGS__, gradients##_OPERANDS)

#define __HEDDLE_GRADIENTS1_TEXT "{%[a]}, {%[b]}"
#define __HEDDLE_GRADIENTS1_OPERANDS [a] "f"(dx), [b] "f"(dy)
#define __HEDDLE_GRADIENTS2_TEXT "{%[a], %[b]}, {%[c], %[d]}"
#define __HEDDLE_GRADIENTS2_OPERANDS [a] "f"(dx.x), [b] "f"(dx.y), [c] "f"(dy.x), [d] "f"(dy.y)
#define __HEDDLE_GRADIENTS3_TEXT "{%[a], %[b], %[c], %[c]}, {%[d], %[e], %[f], %[f]}"
#define __HEDDLE_GRADIENTS3_OPERANDS                                                                                   \
    [a] "f"(dx.x), [b] "f"(dx.y), [c] "f"(dx.z), [d] "f"(dy.x), [e] "f"(dy.y), [f] "f"(dy.z)

/* clang-format off */
__HEDDLE_TEXTURE(tex1Dfetch, (int x), "tex.1d", "s32", "[%4, {%5}]", "r"(x))
__HEDDLE_TEXTURES(tex1D, "1d", (float x), "{%5}", float, __HEDDLE_GRADIENTS1, "f"(x))
__HEDDLE_TEXTURES(tex2D, "2d", (float x, float y), "{%5, %6}", float2, __HEDDLE_GRADIENTS2, "f"(x), "f"(y))
__HEDDLE_TEXTURES(tex3D, "3d", (float x, float y, float z), "{%5, %6, %7, %7}", float4, __HEDDLE_GRADIENTS3,
                  "f"(x), "f"(y), "f"(z))
__HEDDLE_TEXTURES(tex1DLayered, "a1d", (float x, int layer), "{%5, %6}", float, __HEDDLE_GRADIENTS1, "r"(layer), "f"(x))
__HEDDLE_TEXTURES(tex2DLayered, "a2d", (float x, float y, int layer), "{%5, %6, %7, %7}", float2, __HEDDLE_GRADIENTS2,
                  "r"(layer), "f"(x), "f"(y))
__HEDDLE_TEXTURES(texCubemap, "cube", (float x, float y, float z), "{%5, %6, %7, %7}", float4, __HEDDLE_GRADIENTS3,
                  "f"(x), "f"(y), "f"(z))
__HEDDLE_TEXTURES(texCubemapLayered, "acube", (float x, float y, float z, int layer), "{%5, %6, %7, %8}", float4,
                  __HEDDLE_GRADIENTS3, "r"(layer), "f"(x), "f"(y), "f"(z))
/* clang-format on */

#define __HEDDLE_GATHER(channel) __HEDDLE_FETCH_WORDS("tld4." channel ".2d", "f32", "[%4, {%5, %6}]", "f"(x), "f"(y))

template <class _T>
static __HEDDLE_DEVICE _T tex2Dgather(cudaTextureObject_t texture, float x, float y, int component = 0) {
    unsigned words[4];
    switch (component) {
    case 1: __HEDDLE_GATHER("g"); break;
    case 2: __HEDDLE_GATHER("b"); break;
    case 3: __HEDDLE_GATHER("a"); break;
    default: __HEDDLE_GATHER("r"); break;
    }
    return __heddle_texel<_T>::from(words);
}

template <class _T>
static __HEDDLE_DEVICE void tex2Dgather(_T *texel, cudaTextureObject_t texture, float x, float y, int component = 0) {
    *texel = tex2Dgather<_T>(texture, x, y, component);
}
