/* Fills in problems, and writes them out. */
#include "module/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_set(Problem *problem, ProblemKind kind, const char *help, const char *format, ...) {
    *problem = (Problem){.kind = kind};
    va_list args;
    va_start(args, format);
    vsnprintf(problem->message, sizeof problem->message, format, args);
    va_end(args);
    if (help) snprintf(problem->help, sizeof problem->help, "%s", help);
    return false;
}

bool problem_from_ptx(Problem *problem, const PtxError *error) {
    static const ProblemKind kinds[] = {
        [PTX_INVALID] = PROBLEM_INVALID_PTX,
        [PTX_UNKNOWN_VERSION] = PROBLEM_PTX_VERSION,
        [PTX_UNIMPLEMENTED] = PROBLEM_UNIMPLEMENTED,
        [PTX_UNDEFINED_SYMBOL] = PROBLEM_UNDEFINED_SYMBOL,
    };
    problem_set(problem, kinds[error->kind], error->help, "%s", error->message);
    if (error->where)
        snprintf(problem->evidence, sizeof problem->evidence, "in the PTX at %s%s%s", error->where,
                 error->snippet ? "\n" : "", error->snippet ? error->snippet : "");
    if (error->source.file) snprintf(problem->file, sizeof problem->file, "%s", error->source.file);
    problem->line = error->source.line;
    problem->column = error->source.column;
    return false;
}

char *problem_text(const Problem *problem) {
    char place[sizeof problem->file + 16] = "";
    if (problem->file[0]) snprintf(place, sizeof place, "%s:%u: ", problem->file, problem->line);
    return must_format("%s%s%s%s%s%s", place, problem->message, problem->evidence[0] ? "\n" : "", problem->evidence,
                       problem->help[0] ? "\nhelp: " : "", problem->help);
}
