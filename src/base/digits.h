/* Numbers for people to read. */
#pragma once

#include "base/arena.h"

/* With its thousands set apart: "25,600". */
const char *grouped_digits(Arena *arena, uint64_t number);

/* The ending of a noun that follows the number. */
static inline const char *plural(uint64_t number) { return number == 1 ? "" : "s"; }
