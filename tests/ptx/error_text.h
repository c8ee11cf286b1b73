/* All of an error as lines of text, with no final newline. */
#pragma once

#include "ptx/ptx.h"

#include <string.h>

enum { MAX_SOURCE_LINES = 16 };

static inline char *ptx_error_text(Arena *arena, const PtxError *error) {
    const char *carets = strchr(error->snippet, '\n');
    char *text = arena_format(arena, "%s\n  --> %s\n   | %.*s\n   | %s", error->message, error->where,
                              (int)(carets - error->snippet), error->snippet, carets + 1);
    const SourceLoc *loc = &error->source;
    for (unsigned depth = 0; loc && depth < MAX_SOURCE_LINES; loc = loc->inlined_at, depth++)
        if (loc->file)
            text = arena_format(arena, "%s\n   = %s %s:%u", text, depth ? "called from" : "compiled from", loc->file,
                                loc->line);
    return error->help ? arena_format(arena, "%s\nhelp: %s", text, error->help) : text;
}
