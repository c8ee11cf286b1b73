/* Tells a deadlock from a kernel that waits for someone else. */
#include "device/solitude.h"

#include "base/threads.h"
#include "device/ipc_memory.h"
#include "device/queue.h"
#include "memory/memory.h"

static void note_sharing(const Allocation *allocation, void *shared) {
    MemoryKind kind = allocation->kind;
    *(bool *)shared |= kind == MEMORY_IMPORTED || kind == MEMORY_MAPPED || kind == MEMORY_REGISTERED;
}

bool kernel_runs_alone(void) {
    unsigned waiting = queues_threads_held_by_one_job();
    if (!waiting || waiting != program_thread_count()) return false;
    bool shared = ipc_memory_was_exported();
    memory_for_each(note_sharing, &shared);
    return !shared;
}
