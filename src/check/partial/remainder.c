/* The host's stores are not seen, and it may finish a remainder at any time. So the verdict waits until the buffer with
 * the host's result ends. The last strip must still be there, and the remainder's place must hold what it would with no
 * help from the host: the bytes that a download put there, or else the zeros of fresh memory. */
#include "check/partial/remainder.h"

#include "check/partial/short_copy.h"
#include "check/state/host_buffer.h"
#include "heap/heap.h"

#include <stdlib.h>
#include <string.h>

/* Of pitched memory, only the row on each side of the edge is looked at. */
typedef struct {
    Miss miss;
    Allocation allocation;
    const CallStack *download; /* may be NULL */
    uint64_t strip_end, rest;  /* where the host has the last `size` bytes of the strips, and the remainder */
    uint64_t size;
    uint64_t to_unguarded; /* leads from those addresses to a mapping that is never protected */
    char *expected;        /* in the two places, one after the other */
} Remainder;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static VEC(Remainder) watched;

/* Takes out one whose place is in the range. */
static bool take(uint64_t start, uint64_t size, Remainder *taken) {
    pthread_mutex_lock(&lock);
    size_t i = 0;
    while (i < watched.count && watched.items[i].rest - start >= size) i++;
    bool found = i < watched.count;
    if (found) {
        *taken = watched.items[i];
        watched.items[i] = VEC_POP(watched);
    }
    pthread_mutex_unlock(&lock);
    return found;
}

/* False if the end of the buffer would go unnoticed, as on the stack. A static variable ends with the process. */
static bool await_end(uint64_t address, const Record *record) {
    HostVariable variable;
    return ends_with_record(record) || (&heddle_heap && heddle_heap.on_end(address, remainder_conclude)) ||
           debug_static_variable(address, &variable);
}

/* `copy` takes the strips to the host's buffer, which has room for the remainder at `rest`. */
static void watch(Remainder remainder, const Copy *copy, Interval rest, const Record *host, bool gets_device_bytes) {
    const Allocation *allocation = &remainder.allocation;
    uint64_t missed = miss_offset(&remainder.miss, allocation);
    uint64_t size = MIN(rest.end - rest.start, allocation->pitch ? allocation->width : allocation->size - missed);
    uint64_t before = missed - MAX(allocation->pitch, size);
    Interval strip_end = copy_destination_of(copy, allocation->start + before);
    if (strip_end.end - strip_end.start < size || !await_end(rest.start, host)) return;

    Remainder earlier;
    if (take(rest.start, 1, &earlier)) free(earlier.expected);
    remainder.strip_end = strip_end.start;
    remainder.rest = rest.start;
    remainder.size = size;
    remainder.to_unguarded = host ? address_of(host->allocation.bytes) - host->allocation.start : 0;
    remainder.expected = memcpy(must_alloc(2 * size), allocation->bytes + before, size);
    if (gets_device_bytes) memcpy(remainder.expected + size, allocation->bytes + missed, size);
    pthread_mutex_lock(&lock);
    VEC_PUSH(NULL, watched, remainder);
    pthread_mutex_unlock(&lock);
}

/* What follows a download of the last strip, if the host's buffer has just the room for the remainder. */
static Interval room_after_last_strip(const Strips *strips, const Allocation *allocation, const Copy *copy,
                                      const Record *dst) {
    uint64_t left = allocation->size % strips->length, offset = copy->src.address - allocation->start;
    if (offset + strips->length + left != allocation->size) return (Interval){0};
    uint64_t units = (strips->length + left) / strips->unit, each = strips->length / strips->unit;
    uint64_t room = room_on_host(copy->dst.address, dst), size = extent_bytes(copy->extent);
    return room * each == size * units ? (Interval){copy->dst.address + size, copy->dst.address + room} : (Interval){0};
}

void remainder_downloaded(const Miss *miss, const Allocation *allocation, const CallStack *stack, const Copy *copy,
                          const Record *dst) {
    Interval rest = copy_destination_of(copy, allocation->start + miss_offset(miss, allocation));
    bool gets_device_bytes = rest.end && !memory_host_can_use(allocation->kind);
    if (!rest.end) rest = room_after_last_strip(&miss->strips, allocation, copy, dst);
    if (rest.end) watch((Remainder){*miss, *allocation, .download = stack}, copy, rest, dst, gets_device_bytes);
}

void remainder_left_in_place(const Miss *miss, const Record *record) {
    const Allocation *allocation = &record->allocation;
    Layout whole = {.address = allocation->start};
    remainder_downloaded(miss, allocation, NULL, &(Copy){whole, whole, {allocation->size, 1, 1}}, record);
}

static bool still_holds(const Remainder *remainder, uint64_t place, const char *expected) {
    uint64_t address = place + remainder->to_unguarded;
    return host_is_mapped(address, remainder->size) && memcmp(pointer_to(address), expected, remainder->size) == 0;
}

/* If the strips end in the very bytes that the remainder has, those may be its right result. */
static bool is_untouched(const Remainder *remainder) {
    const char *strip_end = remainder->expected, *rest = strip_end + remainder->size;
    return memcmp(strip_end, rest, remainder->size) != 0 && still_holds(remainder, remainder->strip_end, strip_end) &&
           still_holds(remainder, remainder->rest, rest);
}

void remainder_conclude(uint64_t start, uint64_t size) {
    for (Remainder remainder; take(start, size, &remainder); free(remainder.expected))
        if (is_untouched(&remainder)) miss_report(&remainder.miss, &remainder.allocation, remainder.download);
}
