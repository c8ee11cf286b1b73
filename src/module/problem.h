/* Why a module could not be loaded, or a kernel compiled. Plain data, so that it can cross to another process. */
#pragma once

#include "ptx/ptx.h"

typedef enum {
    PROBLEM_BAD_IMAGE,
    PROBLEM_NO_PTX,
    PROBLEM_INVALID_PTX,
    PROBLEM_PTX_VERSION,
    PROBLEM_UNDEFINED_SYMBOL,
    PROBLEM_UNIMPLEMENTED,
    PROBLEM_COMPILER, /* heddle's own failure */
} ProblemKind;

typedef struct {
    ProblemKind kind;
    char message[1024]; /* one line */
    char evidence[512]; /* lines that show the PTX; may be empty */
    char help[512];     /* may be empty */
    char file[512];     /* the user's source, if known */
    uint32_t line, column;
} Problem;

/* These return false, for the caller to pass on. `help` may be NULL. */
bool problem_set(Problem *problem, ProblemKind kind, const char *help, const char *format, ...) PRINTF_LIKE(4, 5);
bool problem_from_ptx(Problem *problem, const PtxError *error);

/* All of it as lines of text, with no final newline. The caller frees it. */
char *problem_text(const Problem *problem);
