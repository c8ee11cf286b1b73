/* Matches a compiler's errors against a table of advice. */
#include "cli/cc/hints.h"

#include "cli/files.h"

#include <regex.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *pattern; /* matches the name in an error's line */
    const char *advice;  /* follows the name */
    bool nvcc_has_it;
} Hint;

#define NVCC_HEADER_ADVICE                                                                                             \
    "comes with nvcc, and is not among heddle's own headers; with NVIDIA's CUDA toolkit installed, use `--compiler "   \
    "nvcc`"
#define OLD_NAME(name, replacement) {"\\b" name "\\b", "is gone from CUDA; use " replacement, false}

static const Hint hints[] = {
    {"\\bcudaMalloc2D\\b", "is gone from CUDA; use cudaMallocPitch(&pointer, &pitch, width_in_bytes, height)", false},
    OLD_NAME("cudaThreadSynchronize", "cudaDeviceSynchronize"),
    OLD_NAME("cudaThreadExit", "cudaDeviceReset"),
    OLD_NAME("cudaThread[GS]etLimit", "cudaDeviceGetLimit or cudaDeviceSetLimit"),
    OLD_NAME("cudaThread[GS]etCacheConfig", "cudaDeviceGetCacheConfig or cudaDeviceSetCacheConfig"),
    OLD_NAME("cuda(ConfigureCall|SetupArgument|Launch)", "kernel<<<grid, block>>>(...) or cudaLaunchKernel"),
    OLD_NAME("cudaBindTexture(2D|ToArray|ToMipmappedArray)?",
             "cudaCreateTextureObject, and pass the cudaTextureObject_t to the kernel"),
    OLD_NAME("cudaUnbindTexture", "cudaDestroyTextureObject"),
    OLD_NAME("cudaBindSurfaceToArray", "cudaCreateSurfaceObject, and pass the cudaSurfaceObject_t to the kernel"),
    {"(named '|: )texture('| is not a template)|\\btextureReference\\b",
     "Texture references are gone from CUDA; make a cudaTextureObject_t with cudaCreateTextureObject, pass it to the "
     "kernel, and read it with tex2D<float>(object, x, y)",
     false},
    {"(named '|: )surface('| is not a template)",
     "Surface references are gone from CUDA; make a cudaSurfaceObject_t with cudaCreateSurfaceObject, and pass it to "
     "the kernel",
     false},
    OLD_NAME("__(shfl(_up|_down|_xor)?|ballot|any|all)", "the form that ends in _sync, with a mask such as 0xffffffff"),
    OLD_NAME("cuPrintf(\\.cuh?)?", "printf, which works in kernels"),
    OLD_NAME("cutil_math\\.h", "helper_math.h from NVIDIA's cuda-samples"),
    OLD_NAME(
        "(cutil(_inline|_inline_runtime)?\\.h|CUDA_SAFE_CALL|CUT_CHECK_ERROR|cutilSafeCall)",
        "cudaGetErrorString on each call's result, or checkCudaErrors from helper_cuda.h in NVIDIA's cuda-samples"),
    {"\\b(clockRate|memoryClockRate|deviceOverlap|kernelExecTimeoutEnabled|computeMode)\\b",
     "left cudaDeviceProp in CUDA 13; ask cudaDeviceGetAttribute", false},
    {"\\bhelper_(cuda|cuda_drvapi|functions|math|timer|string|image)\\.h",
     "is in the Common folder of NVIDIA's cuda-samples; name that folder with -I", false},
    {"\\b(cublas|cufft|curand|cusparse|cusolver|cudnn|npp|nccl|nvjpeg)(_v2|Lt|Xt|Dn|Sp)?(\\.h|:|$)",
     "is one of NVIDIA's libraries: nvcc's toolkit has it, but its calls cannot run on heddle", true},
    {"\\b((thrust|cub|cuda|nv)/[[:alnum:]_./]+|curand_[a-z0-9_]+\\.h)' file not found",
     NVCC_HEADER_ADVICE ", or name the header's folder with -I", true},
    {"\\b(nvtx3/[[:alnum:]_./]+|(nvrtc|nvJitLink|cudaTypedefs|cudaGL|cudaProfiler|nvToolsExt|nvml|cuda_[a-z0-9_]+)\\.h)"
     "' file not found",
     NVCC_HEADER_ADVICE, true},
    {"\\bomp\\.h|-lomp\\b", "is clang's OpenMP library: sudo apt install libomp-19-dev", true},
    {"reference to __global__ function", "Kernels that launch kernels (dynamic parallelism) cannot run on heddle",
     true},
};

/* Advice that begins with a capital stands by itself. */
static void advise(const Hint *hint, Words errors) {
    regex_t pattern;
    if (regcomp(&pattern, hint->pattern, REG_EXTENDED)) die("the pattern %s is invalid", hint->pattern);
    VEC_FOR_EACH(line, errors) {
        regmatch_t match;
        if (regexec(&pattern, *line, 1, &match, 0)) continue;
        const char *name = *line + match.rm_so;
        int length = (int)MIN(strcspn(name, "':"), (size_t)(match.rm_eo - match.rm_so));
        bool stands_alone = hint->advice[0] >= 'A' && hint->advice[0] <= 'Z';
        fprintf(stderr, "heddle: help: %s%s.\n", stands_alone ? "" : text("`%.*s` ", length, name), hint->advice);
        break;
    }
    regfree(&pattern);
}

/* The messages of the lines that report errors, without the file names before them. */
static Words error_messages(char *log) {
    Words errors = {0};
    for (const char *line; (line = strsep(&log, "\n"));) {
        const char *message = strstr(line, "error: ");
        if (!message && (message = strstr(line, "cannot find -l")))
            message = text("library %s", strstr(message, "-l") + 2);
        if (message) words_add(&errors, message);
    }
    return errors;
}

/* An error may lie in a toolkit's header that clang found for itself, in a folder such as /usr/local/include. */
static void advise_on_foreign_header(const char *log) {
    regex_t pattern;
    regmatch_t match[2];
    if (regcomp(&pattern, "(/[^:\n]+\\.h(pp)?):[0-9:]+ [^\n]*error: ", REG_EXTENDED)) die("a pattern is invalid");
    if (regexec(&pattern, log, COUNT_OF(match), match, 0) == 0) {
        const char *path = text("%.*s", (int)(match[1].rm_eo - match[1].rm_so), log + match[1].rm_so);
        if (access(text("%scrt/host_config.h", file_folder(path)), F_OK) == 0)
            fprintf(stderr, "heddle: help: `%s` " NVCC_HEADER_ADVICE ".\n", basename(path));
    }
    regfree(&pattern);
}

void show_compiler_log(const char *path, bool from_nvcc) {
    char *log = file_text(path, NULL);
    if (!log) return;
    fputs(log, stderr);
    if (!from_nvcc && strstr(log, "error: ")) advise_on_foreign_header(log);
    Words errors = error_messages(log);
    for (size_t i = 0; errors.count && i < COUNT_OF(hints); i++)
        if (!from_nvcc || !hints[i].nvcc_has_it) advise(&hints[i], errors);
}
