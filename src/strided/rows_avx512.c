/* Byte masks let one vector move a row of any width up to a cache line, or several close rows at once, without
 * touching what lies between them. */
#include "base/util.h"
#include "strided/rows.h"

bool rows_avx512_allowed = true;

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vbmi")))
#define AVX512_INLINE AVX512 ALWAYS_INLINE

enum {
    VECTOR = sizeof(__m512i),
    NARROWEST_MASKED_ROW = VECTOR / 2 + 1,
    WIDEST_CACHED_ROW = 2048, /* beyond this the C library's string instructions do as well */
    LEAST_ROWS_PER_VECTOR = 3,
    LEAST_GROUPED_ROWS = 128, /* to pay for building the masks */
};

static bool is_available(void) { return rows_avx512_allowed && __builtin_cpu_supports("avx512vbmi"); }

static uint64_t first_bytes(size_t count) { return count < VECTOR ? ((uint64_t)1 << count) - 1 : UINT64_MAX; }

static uint64_t mask_of_rows(size_t count, size_t pitch, size_t width) {
    uint64_t mask = 0;
    for (size_t y = 0; y < count; y++) mask |= first_bytes(width) << y * pitch;
    return mask;
}

/* How many rows of both sides fit in one vector, or 0 if grouping them would not pay. */
static size_t rows_per_vector(const Rows *rows) {
    size_t pitch = MAX(rows->dst_pitch, rows->src_pitch);
    if (rows->count < LEAST_GROUPED_ROWS || pitch >= VECTOR) return 0;
    size_t group = (VECTOR - rows->width) / pitch + 1;
    return group >= LEAST_ROWS_PER_VECTOR ? group : 0;
}

AVX512 static void copy_grouped(Rows rows, size_t group) {
    uint8_t sources[VECTOR] = {0};
    for (size_t y = 0; y < group; y++)
        for (size_t x = 0; x < rows.width; x++) sources[y * rows.dst_pitch + x] = (uint8_t)(y * rows.src_pitch + x);
    __m512i order = _mm512_loadu_si512(sources);
    uint64_t read = mask_of_rows(group, rows.src_pitch, rows.width);
    uint64_t written = mask_of_rows(group, rows.dst_pitch, rows.width);
    for (size_t y = 0; y < rows.count; y += group) {
        if (UNLIKELY(rows.count - y < group)) {
            read = mask_of_rows(rows.count - y, rows.src_pitch, rows.width);
            written = mask_of_rows(rows.count - y, rows.dst_pitch, rows.width);
        }
        __m512i bytes = _mm512_maskz_loadu_epi8(read, rows.src + y * rows.src_pitch);
        _mm512_mask_storeu_epi8(rows.dst + y * rows.dst_pitch, written, _mm512_permutexvar_epi8(order, bytes));
    }
}

/* The bytes for position x of a row: from the source, or else from the pattern. */
AVX512_INLINE __m512i fetch(const char *src, const uint32_t *pattern, size_t x, uint64_t mask) {
    if (pattern) return _mm512_rorv_epi32(_mm512_set1_epi32((int)*pattern), _mm512_set1_epi32((int)(x % 4 * 8)));
    return mask == UINT64_MAX ? _mm512_loadu_si512(src + x) : _mm512_maskz_loadu_epi8(mask, src + x);
}

AVX512_INLINE void write_narrow(Rows rows, const uint32_t *pattern) {
    uint64_t mask = first_bytes(rows.width);
    for (size_t y = 0; y < rows.count; y++)
        _mm512_mask_storeu_epi8(rows.dst + y * rows.dst_pitch, mask,
                                fetch(rows.src + y * rows.src_pitch, pattern, 0, mask));
}

/* Each store stays inside one cache line of the destination. */
AVX512_INLINE void write_wide(Rows rows, const uint32_t *pattern, bool stream) {
    for (size_t y = 0; y < rows.count; y++) {
        char *dst = rows.dst + y * rows.dst_pitch;
        const char *src = rows.src + y * rows.src_pitch;
        size_t x = -(uintptr_t)dst % VECTOR;
        if (x) _mm512_mask_storeu_epi8(dst, first_bytes(x), fetch(src, pattern, 0, UINT64_MAX));
        __m512i repeated = fetch(src, pattern, pattern ? x : 0, UINT64_MAX);
#pragma GCC unroll 4
        for (; x + VECTOR <= rows.width; x += VECTOR) {
            __m512i bytes = pattern ? repeated : _mm512_loadu_si512(src + x);
            if (stream) {
                _mm512_stream_si512((void *)(dst + x), bytes);
            } else {
                _mm512_store_si512(dst + x, bytes);
            }
        }
        uint64_t rest = first_bytes(rows.width - x);
        if (rest) _mm512_mask_storeu_epi8(dst + x, rest, pattern ? repeated : fetch(src, NULL, x, rest));
    }
}

AVX512_INLINE bool write_rows(const Rows *rows, const uint32_t *pattern, StoreKind stores) {
    if (stores == STORE_STREAMING && rows->width >= NARROWEST_STREAMED_ROW) {
        write_wide(*rows, pattern, true);
    } else if (rows->width < NARROWEST_MASKED_ROW || (rows->width > WIDEST_CACHED_ROW && !pattern)) {
        return false;
    } else if (rows->width > VECTOR) {
        write_wide(*rows, pattern, false);
    } else {
        write_narrow(*rows, pattern);
    }
    return true;
}

AVX512 static bool copy(const Rows *rows, StoreKind stores) {
    size_t group = rows_per_vector(rows);
    if (group) copy_grouped(*rows, group);
    return group || write_rows(rows, NULL, stores);
}

AVX512 static bool fill(const Rows *rows, uint32_t pattern, StoreKind stores) {
    return write_rows(rows, &pattern, stores);
}

bool rows_copy_avx512(const Rows *rows, StoreKind stores) { return is_available() && copy(rows, stores); }

bool rows_fill_avx512(const Rows *rows, uint32_t pattern, StoreKind stores) {
    return is_available() && fill(rows, pattern, stores);
}
#else
bool rows_copy_avx512(const Rows *rows, StoreKind stores) {
    (void)rows, (void)stores;
    return false;
}

bool rows_fill_avx512(const Rows *rows, uint32_t pattern, StoreKind stores) {
    (void)rows, (void)pattern, (void)stores;
    return false;
}
#endif
