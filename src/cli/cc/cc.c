/* `heddle cc`. */
#include "cli/cc/build.h"
#include "cli/files.h"
#include "cli/simulate/simulate.h"

int command_cc(const Request *request) {
    Words words = {0};
    words_append(&words, request->flags);
    words_append(&words, request->arguments);
    if (!words.count) request_refuse(request, "there is nothing to build");
    Build build = build_parse(words);
    if (!build_with(compiler_choose(request), words)) return EXIT_HEDDLE_FAILED;
    if (!build.run || build.goal != GOAL_PROGRAM) return 0;

    Words program = {0};
    words_add(&program, absolute_path(build_output(&build, NULL)));
    words_append(&program, build.run_arguments);
    simulate_program(request, NULL, program);
}
