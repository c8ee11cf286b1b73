/* Counts the threads that it starts, to tell them from the program's. */
#include "base/threads.h"

#include "base/util.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct {
    void *(*work)(void *);
    void *argument;
} Start;

static _Thread_local bool ours;
static atomic_uint our_count;

bool thread_is_ours(void) { return ours; }

unsigned program_thread_count(void) {
    /* The folder has a link from each thread's, besides its own two. */
    struct stat tasks;
    return stat("/proc/self/task", &tasks) == 0 ? (unsigned)tasks.st_nlink - 2 - our_count : 0;
}

static void *run_counted(void *data) {
    Start start = *(Start *)data;
    free(data);
    ours = true;
    our_count++;
    start.work(start.argument);
    our_count--;
    return NULL;
}

bool thread_start_detached(void *(*work)(void *), void *argument) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < COUNT_OF(faults); i++) sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    pthread_t thread;
    Start *start = must_alloc(sizeof *start);
    *start = (Start){work, argument};
    bool started = pthread_create(&thread, NULL, run_counted, start) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (started)
        pthread_detach(thread);
    else
        free(start);
    return started;
}
