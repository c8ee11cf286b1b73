#include "routines/texture.h"

#include "base/bits.h"
#include "memory/memory.h"
#include "routines/device_state.h"

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

/* Slots are taken in rotation, so a stale handle stays dead for a long time. Slot 0 is never used. */
enum { SLOTS = 1 << 20, KEPT_RETIRED = 1 << 16 };

static struct {
    _Atomic(Texture *) slots[SLOTS];
    uint32_t retired[KEPT_RETIRED]; /* a ring of slots, indexed by the clock */
    uint32_t last_taken;
    _Atomic uint64_t clock;
} table;

static pthread_mutex_t table_lock = PTHREAD_MUTEX_INITIALIZER;

uint64_t texture_table_add(Texture *texture) {
    uint32_t slot = 0;
    pthread_mutex_lock(&table_lock);
    for (uint32_t tried = 0; tried < SLOTS && !slot; tried++) {
        table.last_taken = (table.last_taken + 1) % SLOTS;
        if (!table.slots[table.last_taken]) slot = table.last_taken;
    }
    if (slot) table.slots[slot] = texture;
    pthread_mutex_unlock(&table_lock);
    return slot;
}

static Texture *slot_of(uint64_t handle) { return handle < SLOTS ? table.slots[handle] : NULL; }

Texture *texture_table_find(uint64_t handle) {
    Texture *texture = slot_of(handle);
    return texture && !texture->retired_at ? texture : NULL;
}

void texture_table_retire(uint64_t handle) {
    pthread_mutex_lock(&table_lock);
    uint64_t now = slot_of(handle)->retired_at = ++table.clock;
    uint32_t *oldest = &table.retired[now % KEPT_RETIRED];
    free(atomic_exchange(&table.slots[*oldest], NULL));
    *oldest = (uint32_t)handle;
    pthread_mutex_unlock(&table_lock);
}

uint64_t texture_clock(void) { return table.clock; }

static _Noreturn void refuse_handle(Warp *warp, unsigned lane, uint64_t handle, const char *why) {
    Fault fault = {.kind = FAULT_BAD_HANDLE, .space = SPACE_GLOBAL, .address = handle};
    snprintf(fault.detail, sizeof fault.detail, "%s", why);
    warp_fault(warp, lane, &fault);
}

void texture_refuse_texel(Warp *warp, unsigned lane, const Texture *texture, uint32_t index) {
    unsigned size = texel_size(texture->format);
    uint64_t address = texture->levels[0].address + (uint64_t)index * size;
    warp_fault(warp, lane,
               &(Fault){.kind = FAULT_BAD_ADDRESS, .space = SPACE_GLOBAL, .address = address, .size = size});
}

void texture_refuse_feature(Warp *warp, unsigned lane, const char *feature) {
    Fault fault = {.kind = FAULT_UNIMPLEMENTED};
    snprintf(fault.detail, sizeof fault.detail, "%s", feature);
    warp_fault(warp, lane, &fault);
}

/* Freeing waits for running kernels, so once in each run is enough. */
static void check_memory(Warp *warp, unsigned lane, Texture *texture, uint64_t run) {
    const TextureLevel *level = &texture->levels[0];
    Allocation allocation;
    if (!memory_find(level->address, &allocation) || allocation.id != level->allocation)
        texture_refuse_texel(warp, lane, texture, 0);
    texture->found_alive_in = run;
}

const Texture *texture_in_use(Warp *warp, unsigned lane, uint64_t handle, bool is_surface) {
    const DeviceState *state = warp_grid(warp)->device;
    Texture *texture = slot_of(handle);
    if (!texture) refuse_handle(warp, lane, handle, "no texture or surface object has this handle");
    if (texture->retired_at && texture->retired_at <= state->texture_clock)
        refuse_handle(warp, lane, handle, "the object had been destroyed");
    if (texture->is_surface != is_surface)
        refuse_handle(warp, lane, handle,
                      is_surface ? "a texture object was used as a surface" : "a surface object was used as a texture");
    if (texture->found_alive_in < state->run) check_memory(warp, lane, texture, state->run);
    return texture;
}

const uint16_t srgb_floats[256] = {
    0x0000, 0x39a0, 0x3a20, 0x3a70, 0x3aa0, 0x3ac8, 0x3af0, 0x3b0c, 0x3b20, 0x3b34, 0x3b48, 0x3b5c, 0x3b70, 0x3b84,
    0x3b90, 0x3b9c, 0x3baa, 0x3bb8, 0x3bc6, 0x3bd6, 0x3be6, 0x3bf6, 0x3c03, 0x3c0c, 0x3c16, 0x3c1f, 0x3c29, 0x3c34,
    0x3c3e, 0x3c49, 0x3c55, 0x3c60, 0x3c6c, 0x3c7a, 0x3c83, 0x3c8a, 0x3c91, 0x3c98, 0x3c9f, 0x3ca6, 0x3cae, 0x3cb6,
    0x3cbe, 0x3cc6, 0x3cce, 0x3cd7, 0x3ce0, 0x3ce9, 0x3cf2, 0x3cfc, 0x3d03, 0x3d08, 0x3d0d, 0x3d12, 0x3d17, 0x3d1c,
    0x3d22, 0x3d28, 0x3d2d, 0x3d33, 0x3d39, 0x3d3f, 0x3d45, 0x3d4c, 0x3d52, 0x3d58, 0x3d60, 0x3d66, 0x3d6c, 0x3d74,
    0x3d7a, 0x3d81, 0x3d85, 0x3d88, 0x3d8c, 0x3d90, 0x3d94, 0x3d98, 0x3d9c, 0x3da0, 0x3da4, 0x3da9, 0x3dad, 0x3db1,
    0x3db6, 0x3dba, 0x3dbf, 0x3dc3, 0x3dc8, 0x3dcd, 0x3dd1, 0x3dd6, 0x3ddb, 0x3de0, 0x3de5, 0x3dea, 0x3df0, 0x3df4,
    0x3dfa, 0x3e00, 0x3e02, 0x3e05, 0x3e08, 0x3e0b, 0x3e0e, 0x3e11, 0x3e14, 0x3e17, 0x3e1a, 0x3e1d, 0x3e20, 0x3e23,
    0x3e26, 0x3e29, 0x3e2c, 0x3e30, 0x3e33, 0x3e36, 0x3e3a, 0x3e3d, 0x3e40, 0x3e44, 0x3e47, 0x3e4b, 0x3e4e, 0x3e52,
    0x3e56, 0x3e59, 0x3e5d, 0x3e61, 0x3e65, 0x3e68, 0x3e6c, 0x3e70, 0x3e74, 0x3e78, 0x3e7c, 0x3e80, 0x3e82, 0x3e84,
    0x3e86, 0x3e88, 0x3e8a, 0x3e8d, 0x3e8f, 0x3e91, 0x3e93, 0x3e95, 0x3e98, 0x3e9a, 0x3e9c, 0x3e9e, 0x3ea1, 0x3ea3,
    0x3ea5, 0x3ea8, 0x3eaa, 0x3ead, 0x3eaf, 0x3eb2, 0x3eb4, 0x3eb6, 0x3eb9, 0x3ebc, 0x3ebe, 0x3ec1, 0x3ec3, 0x3ec6,
    0x3ec8, 0x3ecb, 0x3ece, 0x3ed1, 0x3ed3, 0x3ed6, 0x3ed9, 0x3edb, 0x3ede, 0x3ee1, 0x3ee4, 0x3ee7, 0x3eea, 0x3eed,
    0x3ef0, 0x3ef2, 0x3ef6, 0x3ef8, 0x3efc, 0x3efe, 0x3f01, 0x3f02, 0x3f04, 0x3f05, 0x3f07, 0x3f09, 0x3f0a, 0x3f0c,
    0x3f0d, 0x3f0f, 0x3f11, 0x3f12, 0x3f14, 0x3f16, 0x3f17, 0x3f19, 0x3f1b, 0x3f1c, 0x3f1e, 0x3f20, 0x3f21, 0x3f23,
    0x3f25, 0x3f27, 0x3f29, 0x3f2a, 0x3f2c, 0x3f2e, 0x3f30, 0x3f32, 0x3f33, 0x3f35, 0x3f37, 0x3f39, 0x3f3b, 0x3f3d,
    0x3f3f, 0x3f41, 0x3f43, 0x3f45, 0x3f47, 0x3f49, 0x3f4b, 0x3f4d, 0x3f4f, 0x3f51, 0x3f53, 0x3f55, 0x3f57, 0x3f59,
    0x3f5b, 0x3f5d, 0x3f5f, 0x3f61, 0x3f63, 0x3f65, 0x3f68, 0x3f6a, 0x3f6c, 0x3f6e, 0x3f70, 0x3f72, 0x3f74, 0x3f76,
    0x3f7a, 0x3f7c, 0x3f7e, 0x3f80,
};

static uint32_t encode_srgb(float value) {
    uint32_t byte = 0;
    while (byte < UINT8_MAX && float_of_bits(srgb_decode(byte)) + float_of_bits(srgb_decode(byte + 1)) < 2 * value)
        byte++;
    return byte;
}

/* Toward zero. */
static uint32_t encode_half(float value) {
    uint32_t sign = bits_of_float(value) >> 31 << 15;
    if (!isfinite(value)) return sign | (isnan(value) ? 0x7e00 | (bits_of_float(value) >> 13 & 0x3ff) : 0x7c00);
    float size = fminf(fabsf(value), 65504);
    return sign | (size < 0x1p-14F ? (uint32_t)(size * 0x1p24F) : bits_of_float(size * 0x1p-112F) >> 13);
}

static uint32_t encode_fraction(float value, float lowest, unsigned bits) {
    float clamped = isnan(value) ? 0 : fminf(fmaxf(value, lowest), 1);
    double steps = 1U << (bits + 4); /* it is cut to fixed point first */
    double scaled = trunc(clamped * steps) / steps * ((1U << bits) - 1);
    return (uint32_t)(int32_t)copysign(ceil(fabs(scaled) - 0.5), scaled);
}

uint32_t texel_encode(TexelFormat format, unsigned channel, float value) {
    unsigned spare = 32 - format.bits;
    uint32_t low_bits = bits_of_float(value) << spare;
    switch (channel_kind(format, channel)) {
    case CHANNEL_UNSIGNED: return low_bits >> spare;
    case CHANNEL_SIGNED: return (uint32_t)((int32_t)low_bits >> spare);
    case CHANNEL_UNORM: return encode_fraction(value, 0, format.bits);
    case CHANNEL_SNORM: return encode_fraction(value, -1, format.bits - 1);
    case CHANNEL_SRGB: return encode_srgb(value);
    case CHANNEL_FLOAT: break;
    }
    return spare ? encode_half(value) : low_bits;
}
