/* An arena is a list of zeroed chunks, each up to twice the size of the last. */
#include "base/arena.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 16, FIRST_CHUNK = 4 << 10, LARGEST_CHUNK = 1 << 20 };

struct ArenaChunk {
    struct ArenaChunk *previous;
    size_t size;
    _Alignas(ALIGNMENT) char bytes[];
};

void *arena_alloc(Arena *arena, size_t size) {
    size = align_up(MAX(size, 1), ALIGNMENT);
    if (size > arena->left) {
        size_t usual = arena->chunks ? MIN(arena->chunks->size * 2, LARGEST_CHUNK) : FIRST_CHUNK;
        size_t chunk_size = MAX(size, usual);
        struct ArenaChunk *chunk = must_alloc(sizeof *chunk + chunk_size);
        chunk->previous = arena->chunks;
        chunk->size = chunk_size;
        *arena = (Arena){chunk, chunk->bytes, chunk_size};
    }
    void *memory = arena->next;
    arena->next += size;
    arena->left -= size;
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(Arena *arena, const char *text, size_t length) {
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_vformat(Arena *arena, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
    va_end(again);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_format(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vformat(arena, format, args);
    va_end(args);
    return text;
}

void arena_free(Arena *arena) {
    while (arena->chunks) {
        struct ArenaChunk *previous = arena->chunks->previous;
        free(arena->chunks);
        arena->chunks = previous;
    }
    *arena = (Arena){0};
}
