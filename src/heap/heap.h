/* The blocks of the host's heap. libheddle-check.so, which only `heddle check` preloads, keeps them by wrapping malloc
 * and its family; where it is absent, `&heddle_heap` is NULL. */
#pragma once

#include "base/util.h"

enum { HEAP_STACK_DEPTH = 14 };

/* Told of a block just before it is freed or moved. */
typedef void BlockEnd(uint64_t start, uint64_t size);

typedef struct {
    uint64_t start, size;
    const void *frames[HEAP_STACK_DEPTH]; /* who allocated it, innermost first; unused ones are NULL */
    BlockEnd *on_end;                     /* may be NULL */
} HeapBlock;

/* Told of a pointer that is being freed but is no block. Returns true to have the call ignored. */
typedef bool StrayFree(uint64_t address, const void *site);

typedef struct {
    /* The live block that holds the address. */
    bool (*find)(uint64_t address, HeapBlock *found);
    /* Sets that block's handler. False if there is no such block. */
    bool (*on_end)(uint64_t address, BlockEnd *handler);
    void (*on_stray_free)(StrayFree *handler);
} Heap;

extern __attribute__((weak, visibility("default"))) const Heap heddle_heap;
