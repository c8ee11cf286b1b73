/* The options of the calls that load or link PTX. Those that tune machine code have no effect; the logs and the
 * figures that a program asks for are filled in. */
#pragma once

#include "device/refuse.h"
#include "module/problem.h"

#include <cuda.h>

/* cudaJitOption has the same numbers. */
typedef struct {
    unsigned count;
    CUjit_option *names;
    void **values;
} JitOptions;

/* Where a call's log goes. */
typedef struct {
    char *text;
    bool named; /* an option gave `text`, perhaps as null */
    size_t capacity;
    void **length; /* the option that receives it */
} JitLog;

/* Empties the logs, and gives the one for errors. */
cudaError_t jit_options_read(Call call, JitOptions options, JitLog *errors);
void jit_log_problem(JitLog errors, const Problem *problem);
/* Logs and explains the problem, and returns its error code. */
cudaError_t jit_refuse(Call call, JitLog errors, const Problem *problem);
