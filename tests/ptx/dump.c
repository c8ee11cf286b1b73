/* A developer's tool: links PTX files, translates and validates every kernel, and prints the IR if asked. */
#include "base/io.h"
#include "error_text.h"
#include "ir/passes.h"
#include "ir/print.h"
#include "ir/validate.h"
#include "ptx/ptx.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *kernel;
    bool print, normalize;
} Options;

static PtxText read_text(Arena *arena, const char *path) {
    size_t size;
    char *bytes = read_file(path, &size);
    if (!bytes) die("cannot read %s", path);
    PtxText text = {path, arena_string(arena, bytes, size), size};
    free(bytes);
    return text;
}

static bool dump_kernel(Arena *arena, const PtxModule *module, const PtxKernel *kernel, Options options) {
    PtxError error;
    Program *program = ptx_translate(arena, module, kernel, (Variant){0}, &error);
    if (!program) {
        fprintf(stderr, "%s: %s\n", kernel->name, ptx_error_text(arena, &error));
        return false;
    }
    VEC_FOR_EACH(fn, program->functions) {
        const char *fault = ir_validate(*fn, false);
        if (fault) die("%s: %s", (*fn)->name, fault);
        if (options.normalize) ir_normalize(*fn);
        if (options.print) ir_print(stdout, *fn, NULL);
    }
    return true;
}

static bool dump_files(Arena *arena, char *const *paths, size_t count, Options options) {
    PtxText *texts = ARENA_ARRAY(arena, PtxText, count);
    for (size_t i = 0; i < count; i++) texts[i] = read_text(arena, paths[i]);
    PtxError error;
    const PtxModule *module = ptx_outline(arena, texts, count, &error);
    if (!module) {
        fprintf(stderr, "%s\n", ptx_error_text(arena, &error));
        return false;
    }
    bool ok = true;
    VEC_FOR_EACH(kernel, module->kernels) {
        Arena scratch = {0};
        if (!options.kernel || strstr(kernel->name, options.kernel))
            ok &= dump_kernel(&scratch, module, kernel, options);
        arena_free(&scratch);
    }
    return ok;
}

int main(int argc, char **argv) {
    Options options = {0};
    for (int option; (option = getopt(argc, argv, "k:np")) != -1;) {
        if (option == '?') die("usage: ptx_dump [-p (print)] [-n (normalise)] [-k PART_OF_KERNEL_NAME] FILE...");
        if (option == 'k') options.kernel = optarg;
        options.normalize |= option == 'n';
        options.print |= option == 'p';
    }
    Arena arena = {0};
    bool ok = dump_files(&arena, argv + optind, (size_t)(argc - optind), options);
    arena_free(&arena);
    return !ok;
}
