/* An array doubles when it is full. */
#include "base/vec.h"

#include <string.h>

void *vec_reserve(Arena *arena, void *items, size_t count, size_t *capacity, size_t item_size) {
    if (count < *capacity) return items;
    *capacity = MAX(4, count * 2);
    if (!arena) return must_realloc(items, *capacity * item_size);
    void *larger = arena_alloc(arena, *capacity * item_size);
    return count ? memcpy(larger, items, count * item_size) : larger;
}
