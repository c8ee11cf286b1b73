/* Watches allocations and copies, passes every event on to the checks that always run, and saves the counts at exit. */
#include "base/settings.h"
#include "check/check.h"
#include "profile/copies.h"
#include "profile/kernels.h"
#include "profile/profile.h"
#include "profile/records.h"

#include <unistd.h>

static const Watcher *checks;
static pid_t counting_process; /* a forked child inherits the counts, but they are not its to report */

#define PASS_ON(hook, ...) (checks->hook ? checks->hook(__VA_ARGS__) : (void)0)

static void allocated(Allocation *allocation) {
    PASS_ON(allocated, allocation);
    heat_allocated(allocation);
}

static void copy_submitted(void *ticket, Call call, const CopyRequest *request) {
    PASS_ON(copy_submitted, ticket, call, request);
    copies_submitted(call, request);
}

static void copy_runs(void *ticket, Call call, const CopyRequest *request) {
    PASS_ON(copy_runs, ticket, call, request);
    copies_count(call, request);
}

static void exiting(void) {
    if (settings()->results && getpid() == counting_process) {
        json_t *tables = json_object();
        kernels_record(tables); /* first, since it completes the heat maps */
        heat_record(tables);
        copies_record(tables);
        records_save(settings()->results, tables);
        json_decref(tables);
    }
    if (checks->exiting) checks->exiting();
}

const Watcher *profile_watcher(void) {
    static Watcher profiler;
    checks = check_watcher(MODE_PROFILE);
    counting_process = getpid();
    profiler = *checks;
    profiler.allocated = allocated;
    profiler.copy_submitted = copy_submitted;
    profiler.copy_runs = copy_runs;
    profiler.exiting = exiting;
    return &profiler;
}
