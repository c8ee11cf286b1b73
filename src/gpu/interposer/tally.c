/* Counts copies by route, and prints the totals at exit. */
#include "gpu/interposer/tally.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static struct {
    atomic_bool used_cuda;
    atomic_size_t copies[HEDDLE_ROUTE_COUNT];
    atomic_size_t rerouted_bytes;
} tally;

void tally_note_cuda_use(void) { atomic_store_explicit(&tally.used_cuda, true, memory_order_relaxed); }

void tally_copy(heddle_route route, size_t bytes) {
    tally_note_cuda_use();
    tally.copies[route]++;
    if (route != HEDDLE_ROUTE_PLAIN) tally.rerouted_bytes += bytes;
}

static void forget_parents_copies(void) { memset(&tally, 0, sizeof tally); }

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, forget_parents_copies); }

/* One write, so that the lines of several processes do not mix. */
__attribute__((destructor)) static void print_totals(void) {
    if (!tally.used_cuda) return;
    char details[512] = "";
    size_t rerouted = 0, length = 0;
    for (heddle_route route = HEDDLE_ROUTE_PLAIN + 1; route < HEDDLE_ROUTE_COUNT; route++) {
        size_t count = tally.copies[route];
        if (!count) continue;
        rerouted += count;
        length +=
            (size_t)snprintf(details + length, sizeof details - length, "%zu %s, ", count, heddle_route_name(route));
    }
    size_t all = rerouted + tally.copies[HEDDLE_ROUTE_PLAIN];
    if (rerouted) {
        fprintf(stderr, "heddle: rerouted %zu of %zu 2D and 3D copies (%s%.1f MiB)\n", rerouted, all, details,
                (double)tally.rerouted_bytes / (1 << 20));
    } else {
        fprintf(stderr, "heddle: rerouted 0 of %zu 2D and 3D copies\n", all);
    }
}
