/* libheddle-jit, which the command preloads: makes NVRTC and nvJitLink produce cubins that heddle can load.
 *
 * A cubin built with line information includes its PTX. So this library adds `-lineinfo` to the one call of each that
 * takes options, whether the program links to it or finds it with dlsym. All else is NVIDIA's own code, so errors,
 * logs and link-time optimisation are as they would be. */
#include "base/dlsym_hook.h"
#include "base/text.h"
#include "base/util.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

/* Both calls have this shape. */
typedef int TakesOptions(void *object, int count, const char *const *options);

typedef struct {
    const char *library, *name;
    TakesOptions *wrapper;
    TakesOptions *_Atomic real;
} Wrapped;

static TakesOptions compile_program, create_linker;

static Wrapped compiler = {.library = "libnvrtc.", .name = "nvrtcCompileProgram", .wrapper = compile_program};
static Wrapped linker = {.library = "libnvJitLink.", .name = "nvJitLinkCreate", .wrapper = create_linker};

typedef struct {
    const char *library, *path;
} Search;

static int match_library(struct dl_phdr_info *object, [[maybe_unused]] size_t size, void *argument) {
    Search *search = argument;
    if (starts_with(basename(object->dlpi_name), search->library)) search->path = object->dlpi_name;
    return search->path != NULL;
}

/* RTLD_NEXT would miss a library that only a plug-in links to. */
static TakesOptions *find_real(const Wrapped *wrapped) {
    Search search = {.library = wrapped->library};
    dl_iterate_phdr(match_library, &search);
    void *library = search.path ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    TakesOptions *real = library ? (TakesOptions *)libc_dlsym()(library, wrapped->name) : NULL;
    if (!real) die("the program calls %s, but no loaded library defines it", wrapped->name);
    return real;
}

/* Debug information includes the PTX too, and a second request draws a warning. */
static bool keeps_ptx(const char *option) {
    static const char *const spellings[] = {"-lineinfo", "--generate-line-info", "-G", "--device-debug", "-g"};
    for (size_t i = 0; option && i < COUNT_OF(spellings); i++)
        if (strcmp(option, spellings[i]) == 0) return true;
    return false;
}

static int call_with_line_info(Wrapped *wrapped, void *object, int count, const char *const *options) {
    if (!wrapped->real) wrapped->real = find_real(wrapped);
    bool unchanged = count < 0 || (count && !options);
    for (int i = 0; i < count && !unchanged; i++) unchanged = keeps_ptx(options[i]);
    if (unchanged) return wrapped->real(object, count, options);
    const char **extended = must_alloc(((size_t)count + 1) * sizeof *extended);
    for (int i = 0; i < count; i++) extended[i] = options[i];
    extended[count] = "-lineinfo";
    int result = wrapped->real(object, count + 1, extended);
    free(extended);
    return result;
}

static int compile_program(void *object, int count, const char *const *options) {
    return call_with_line_info(&compiler, object, count, options);
}

static int create_linker(void *object, int count, const char *const *options) {
    return call_with_line_info(&linker, object, count, options);
}

EXPORT TakesOptions nvrtcCompileProgram __attribute__((alias("compile_program")));

/* nvJitLink's header adds its release to each name. */
#define LINKER_NAME(release) EXPORT TakesOptions __nvJitLinkCreate_##release __attribute__((alias("create_linker")))
#define LINKER_NAMES(major)                                                                                            \
    LINKER_NAME(major##_0);                                                                                            \
    LINKER_NAME(major##_1);                                                                                            \
    LINKER_NAME(major##_2);                                                                                            \
    LINKER_NAME(major##_3);                                                                                            \
    LINKER_NAME(major##_4);                                                                                            \
    LINKER_NAME(major##_5);                                                                                            \
    LINKER_NAME(major##_6);                                                                                            \
    LINKER_NAME(major##_7);                                                                                            \
    LINKER_NAME(major##_8);                                                                                            \
    LINKER_NAME(major##_9)
LINKER_NAMES(12);
LINKER_NAMES(13);

static Wrapped *wrapped_named(const char *name) {
    if (starts_with(name, compiler.name)) return &compiler;
    return starts_with(name + (starts_with(name, "__") ? 2 : 0), linker.name) ? &linker : NULL;
}

/* Clients look a name up globally to learn whether the library is loaded, so this library's own must not answer. */
static void *find_wrapped(void *handle, const char *name) {
    Wrapped *wrapped = wrapped_named(name);
    TakesOptions *real = (TakesOptions *)next_dlsym()(handle, name);
    if (real == wrapped->wrapper) real = (TakesOptions *)libc_dlsym()(RTLD_NEXT, name);
    if (!real) return NULL;
    wrapped->real = real;
    return (void *)wrapped->wrapper;
}

DlsymFunction *choose_jit_dlsym(void *handle, const char *name);

DlsymFunction *choose_jit_dlsym(void *handle, const char *name) {
    return handle != RTLD_NEXT && wrapped_named(name) ? find_wrapped : next_dlsym();
}

DEFINE_DLSYM_HOOK(choose_jit_dlsym);
