// Looks keys up in a half-full hash table with linear probing.
#include "../harness/dialect.h"

DEVICE uint slot_of(uint key, int slots) { return (key * 2654435761u >> 8) & (slots - 1); }

KERNEL hash_lookup(const GLOBAL int *table, const GLOBAL int *keys, GLOBAL int *places, int slots, int n) {
    int i = INDEX(x);
    if (i >= n) return;
    int key = keys[i], slot = slot_of(key, slots);
    while (table[slot] != key && table[slot] != 0) slot = (slot + 1) & (slots - 1);
    places[i] = table[slot] ? slot : -1;
}

#ifdef HOST
BENCHMARK(hash_lookup) {
    enum { SLOTS = 1 << 17, N = 500000 };
    int *table = job_ints(job, SLOTS, 0, 1), *keys = job_ints(job, N, 1, 1 << 30);
    for (int i = 0; i < SLOTS / 2; i++) {
        uint slot = slot_of(keys[7 * i], SLOTS);
        while (table[slot]) slot = (slot + 1) % SLOTS;
        table[slot] = keys[7 * i];
    }
    int *places = job_output(job, I32, N);
    job_int(job, SLOTS), job_int(job, N);
    job_shape(job, (Dim){N}, (Dim){256});
    FOR_EACH_THREAD(job) hash_lookup(table, keys, places, SLOTS, N);
}
#endif
