/* Small pieces come from the heap, and large ones are mapped. */
#include "check/state/shadow.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { SMALLEST_MAPPING = 256 << 10 };

void *shadow_alloc(size_t size, bool dense) {
    if (size < SMALLEST_MAPPING) return must_alloc(size + 1);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (memory == MAP_FAILED) die("out of memory for %zu bytes of shadow state", size);
    madvise(memory, size, dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    return memory;
}

void shadow_free(void *memory, size_t size) {
    if (size < SMALLEST_MAPPING)
        free(memory);
    else if (memory)
        munmap(memory, size);
}
