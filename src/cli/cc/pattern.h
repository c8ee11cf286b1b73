/* Extended regular expressions that are part of the program. */
#pragma once

#include "cli/words.h"

#include <regex.h>

/* The caller releases it with regfree. */
static inline void pattern_compile(regex_t *compiled, const char *pattern) {
    if (regcomp(compiled, pattern, REG_EXTENDED)) die("the pattern %s is invalid", pattern);
}

/* Empty for a group that took no part. */
static inline char *matched_text(const char *subject, regmatch_t match) {
    return match.rm_so < 0 ? text("%s", "") : text("%.*s", (int)(match.rm_eo - match.rm_so), subject + match.rm_so);
}
