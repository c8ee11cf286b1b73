/* Where things happened in the user's source. Recording is cheap; debug information is read only for a Trace. */
#pragma once

#include "base/call.h"
#include "finding/finding.h"
#include "kernel/model.h"
#include "report/names.h"

enum { MAX_STACK_DEPTH = 16 };

/* A call and the return addresses that led to it. Equal stacks share one pointer, which is valid for ever. */
typedef struct {
    const char *name;
    const SourceLoc *in_kernel;          /* as in Call */
    const void *frames[MAX_STACK_DEPTH]; /* innermost first; unused ones are NULL */
} CallStack;

/* As programs spell it, without a suffix such as `_v2` or `_ptsz`. Valid for ever. */
const char *call_name(Call call);

/* Has the callers too if this thread is still inside the call, or inside the function that made it. */
const CallStack *call_stack(Call call);
/* Only the site, which takes far less time. */
const CallStack *call_site(Call call);

/* Traces start at the user's own code: frames in system and CUDA headers are left out, unless there is nothing else. */
Trace trace_of_stack(Arena *arena, const CallStack *stack);
Trace trace_of_kernel(Arena *arena, const SourceLoc *const *chain, size_t length);

/* Whether the code is from a system or CUDA header. */
bool loc_is_in_library(const SourceLoc *loc);
