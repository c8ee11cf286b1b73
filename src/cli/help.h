/* What --help prints, and the facts that it shares with the manual page. */
#pragma once

#include "cli/command.h"

typedef struct {
    const char *term, *meaning;
} Definition;

typedef VEC(Definition) Definitions;

extern const char heddle_summary[];

Definitions command_option_definitions(CommandId command);
Definitions compiler_flag_definitions(void);
Definitions status_definitions(void);
Definitions environment_definitions(void);
Definitions example_definitions(void);

void print_general_help(void);
void print_command_help(CommandId command);
