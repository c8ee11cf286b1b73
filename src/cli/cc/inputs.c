/* Streams, such as /dev/stdin, are left unread. */
#include "cli/cc/inputs.h"

#include "cli/files.h"

#include <string.h>
#include <sys/stat.h>

static void check_source(const char *path) {
    const char *contents = file_text_or_die(path);
    if (starts_with(contents, "\xff\xfe") || starts_with(contents, "\xfe\xff"))
        die("%s is in UTF-16, which the compilers cannot read; save it as UTF-8, or convert it with "
            "`iconv -f utf-16 -t utf-8`",
            path);
}

void inputs_check(const Build *build, bool for_nvcc) {
    VEC_FOR_EACH(input, build->inputs) {
        struct stat status;
        bool is_stream = stat(*input, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
        if (is_stream) continue;
        if (build->output && is_same_file(*input, build->output)) die("-o would overwrite the input %s", *input);
        if (for_nvcc && strpbrk(*input, "$`"))
            die("nvcc would let a shell expand the name %s; rename it, or use `--compiler clang`", *input);
        if (is_build_input(*input) && input_language(build, *input)) check_source(*input);
    }
}
