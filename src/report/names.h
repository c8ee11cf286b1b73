/* Symbols as the user would write them. */
#pragma once

#include "base/arena.h"

/* A C++ function's name without its parameters or return type. Other names are unchanged. */
const char *plain_name(Arena *arena, const char *mangled);
