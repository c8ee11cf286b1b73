// For CUDA programs that check themselves. The first expectation that fails ends the program.
#pragma once

#include <stdio.h>
#include <stdlib.h>

// A program may define this first, to say more after a failure.
#ifndef FAILURE_DETAIL
#define FAILURE_DETAIL ""
#endif

#define EXPECT(...) expect((__VA_ARGS__), #__VA_ARGS__, __FILE__, __LINE__)
#define OK(...) EXPECT((__VA_ARGS__) == 0)

static inline void expect(bool holds, const char *text, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n%s\n", file, line, text, FAILURE_DETAIL);
    exit(1);
}
