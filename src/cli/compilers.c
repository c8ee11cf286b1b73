/* The option decides, then the environment, then what is on PATH. */
#include "cli/compilers.h"

#include "cli/process.h"

#include <string.h>

Compiler compiler_choose(const Request *request) {
    const char *name = request->options[OPTION_COMPILER];
    if (!name) name = environment_text(COMPILER_VARIABLE);
    if (!*name) name = find_program("nvcc") ? "nvcc" : "clang";
    if (strcmp(name, "nvcc") == 0) return (Compiler){true, find_program("nvcc")};
    if (strcmp(name, "clang") == 0) return (Compiler){false, find_program(CLANG_PROGRAM)};
    die(COMPILER_VARIABLE " is `%s`, but must be nvcc or clang", name);
}
