/* Matches a compiler's errors against a table of advice. */
#include "cli/cc/hints.h"

#include "cli/cc/pattern.h"
#include "cli/compilers.h"
#include "cli/files.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef enum { FROM_CLANG = 1, FROM_NVCC = 2, FROM_EITHER = 3 } Origin;

typedef struct {
    Origin origin;
    const char *pattern; /* matches the name in an error's line */
    const char *advice;  /* follows the name; if it begins with a capital, it stands by itself */
    const char *remedy;  /* a flag or a header of include/retired that ends the error, or NULL */
} Hint;

#define NVCC_HEADER_ADVICE                                                                                             \
    "comes with nvcc, and is not among heddle's own headers; with NVIDIA's CUDA toolkit installed, use `--compiler "   \
    "nvcc`"
#define ADVICE(origin, pattern, advice) {origin, pattern, advice, NULL}
#define OLD_NAME(name, replacement, remedy)                                                                            \
    {FROM_EITHER, "\\b" name "\\b", "is gone from CUDA; use " replacement, remedy}

static const Hint hints[] = {
    OLD_NAME("cudaThreadSynchronize", "cudaDeviceSynchronize", "old_calls.h"),
    OLD_NAME("cudaThreadExit", "cudaDeviceReset", "old_calls.h"),
    OLD_NAME("cudaThread[GS]etLimit", "cudaDeviceGetLimit or cudaDeviceSetLimit", "old_calls.h"),
    OLD_NAME("cudaThread[GS]etCacheConfig", "cudaDeviceGetCacheConfig or cudaDeviceSetCacheConfig", "old_calls.h"),
    {FROM_EITHER, "call to 'cudaMem(PrefetchAsync|Advise)'|\" to \"cudaMemLocation\"",
     "Since CUDA 13, cudaMemPrefetchAsync and cudaMemAdvise take a cudaMemLocation in place of a device's number",
     "old_calls.h"},
    {FROM_EITHER,
     "call to 'cuda(Graph(AddNode|GetEdges|[A-Za-z]*Dependen[A-Za-z]*)|Stream(GetCaptureInfo|UpdateCapture[A-Za-z]*))'|"
     "of type \"(const )?cudaGraphEdgeData \\*",
     "Since CUDA 13, the calls on a graph's edges also take their cudaGraphEdgeData, which may be NULL", "old_calls.h"},
    {FROM_EITHER,
     "\\b(clockRate|memoryClockRate|deviceOverlap|kernelExecTimeoutEnabled|computeMode|maxTexture1DLinear|"
     "singleToDoublePrecisionPerfRatio|cooperativeMultiDeviceLaunch)\\b",
     "left cudaDeviceProp in CUDA 13; ask cudaDeviceGetAttribute", "old_properties.h"},
    {FROM_EITHER,
     "(named '|: )texture('| is not a template)|\\b(textureReference|cuda(Bind|Unbind)Texture[A-Za-z0-9]*)\\b",
     "Texture references are gone from CUDA; make a cudaTextureObject_t with cudaCreateTextureObject, pass it to the "
     "kernel, and read it with tex2D<float>(object, x, y)",
     "old_textures.h"},
    {FROM_EITHER, "(named '|: )surface('| is not a template)|\\bcudaBindSurfaceToArray\\b",
     "Surface references are gone from CUDA; make a cudaSurfaceObject_t with cudaCreateSurfaceObject, and pass it to "
     "the kernel",
     "old_surfaces.h"},
    {FROM_EITHER,
     "\\b__(shfl(_up|_down|_xor)?|ballot|any|all)\\b|identifier '(ballot|any|all)'|'(vote|shfl)' without '\\.sync'",
     "Shuffles and votes without a mask are gone from CUDA; use the forms that end in _sync, with a mask such as "
     "0xffffffff",
     "old_warp.h"},
    {FROM_NVCC, "\\bnvToolsExt\\.h", "has moved; include <nvtx3/nvToolsExt.h>", "nvToolsExt.h"},
    {FROM_NVCC, "requires separate compilation mode", "Kernels that launch kernels need -rdc=true", "-rdc=true"},
    {FROM_NVCC, "lambda requires --extended-lambda", "Lambdas marked __device__ need --extended-lambda",
     "--extended-lambda"},
    {FROM_NVCC, "flag '--expt-relaxed-constexpr'",
     "Kernels that call the host's constexpr functions need --expt-relaxed-constexpr", "--expt-relaxed-constexpr"},

    OLD_NAME("cudaMalloc2D", "cudaMallocPitch(&pointer, &pitch, width_in_bytes, height)", NULL),
    OLD_NAME("cuda(ConfigureCall|SetupArgument|Launch)", "kernel<<<grid, block>>>(...) or cudaLaunchKernel", NULL),
    OLD_NAME("cuPrintf(\\.cuh?)?", "printf, which works in kernels", NULL),
    OLD_NAME("cutil_math\\.h", "helper_math.h from NVIDIA's cuda-samples", NULL),
    OLD_NAME("(cutil(_inline|_inline_runtime)?\\.h|CUDA_SAFE_CALL|CUT_CHECK_ERROR|cutilSafeCall)",
             "cudaGetErrorString on each call's result, or checkCudaErrors from helper_cuda.h in NVIDIA's cuda-samples",
             NULL),
    ADVICE(FROM_EITHER, "__host__ function(\\(\"| ')cudaDeviceSynchronize",
           "Since CUDA 12, a kernel cannot wait for its children; launch what follows them into cudaStreamTailLaunch"),
    ADVICE(FROM_EITHER, "extended character|unexpected character <U\\+|character <U\\+[0-9A-F]+> not allowed",
           "Text from web pages and PDFs may hold typographic quotes, dashes and no-break spaces; type those afresh"),
    ADVICE(FROM_EITHER, "\\b([Ww]indows|conio|stdafx|tchar)\\.h",
           "is for Windows; leave it out, along with what uses it"),
    ADVICE(FROM_EITHER, "\\\\.*(file not found|No such file)", "Folders in an #include are separated by `/` on Linux"),
    ADVICE(FROM_EITHER, "type name '__(global|device)__'|__(global|device)__[^ ]* does not name a type",
           "Only a file whose name ends in .cu is compiled as CUDA; rename it, or put `-x cu` before it"),
    ADVICE(FROM_EITHER, "\\bhelper_(cuda|cuda_drvapi|functions|math|timer|string|image)\\.h",
           "is in the Common folder of NVIDIA's cuda-samples; name that folder with -I"),

    ADVICE(FROM_CLANG, "\\b(cublas|cufft|curand|cusparse|cusolver|cudnn|npp|nccl|nvjpeg)(_v2|Lt|Xt|Dn|Sp)?(\\.h|:|$)",
           "is one of NVIDIA's libraries: nvcc's toolkit has it, but its calls cannot run on heddle"),
    ADVICE(FROM_CLANG, "\\b((thrust|cub|cuda|nv)/[[:alnum:]_./]+|curand_[a-z0-9_]+\\.h)' file not found",
           NVCC_HEADER_ADVICE ", or name the header's folder with -I"),
    ADVICE(FROM_CLANG,
           "\\b(nvtx3/[[:alnum:]_./]+|(nvrtc|nvJitLink|cudaGL|nvToolsExt|nvml|cuda_[a-z0-9_]+)\\.h)' file not found",
           NVCC_HEADER_ADVICE),
    ADVICE(FROM_CLANG, "\\bomp(\\.h|:|$)", "is clang's OpenMP library: sudo apt install libomp-19-dev"),
    ADVICE(FROM_CLANG, "reference to __global__ function",
           "Kernels that launch kernels need `--compiler nvcc` and -rdc=true"),
};
_Static_assert(COUNT_OF(hints) <= 64, "Remedies.used has a bit for each");

/* The sentence that the hint has for the first of the errors that it matches, or NULL. */
static const char *advice_for(const Hint *hint, Words errors, bool from_nvcc) {
    if (!errors.count || !(hint->origin & (from_nvcc ? FROM_NVCC : FROM_CLANG))) return NULL;
    regex_t pattern;
    pattern_compile(&pattern, hint->pattern);
    regmatch_t match;
    size_t i = 0;
    while (i < errors.count && regexec(&pattern, errors.items[i], 1, &match, 0)) i++;
    regfree(&pattern);
    if (i == errors.count) return NULL;
    if (isupper((unsigned char)*hint->advice)) return hint->advice;
    const char *name = matched_text(errors.items[i], match);
    return text("`%.*s` %s", (int)strcspn(name, "':"), name, hint->advice);
}

/* The messages of the lines that report errors, without the file names before them. */
static Words error_messages(const char *log) {
    Words errors = {0};
    char *lines = text("%s", log);
    for (const char *line; (line = strsep(&lines, "\n"));) {
        const char *message = strstr(line, "error: ");
        if (!message) message = strstr(line, "error   : "); /* from nvcc's assembler */
        if (!message && (message = strstr(line, "cannot find -l")))
            message = text("library %s", strstr(message, "-l") + 2);
        if (message) words_add(&errors, message);
    }
    return errors;
}

bool remedies_extend(Remedies *remedies, const char *log, bool from_nvcc) {
    Words errors = error_messages(log);
    uint64_t before = remedies->used;
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const char *advice = hints[i].remedy && !(before >> i & 1) ? advice_for(&hints[i], errors, from_nvcc) : NULL;
        if (!advice) continue;
        remedies->used |= UINT64_C(1) << i;
        if (*hints[i].remedy != '-')
            WORDS_ADD(&remedies->flags, "-I", installed(TOOLKIT_FOLDER "/retired"), "-include");
        words_add(&remedies->flags, hints[i].remedy);
        words_add(&remedies->warnings, text("heddle: warning: %s. heddle has made up for it.\n", advice));
    }
    return remedies->used != before;
}

/* An error may lie in a toolkit's header that clang found for itself, in a folder such as /usr/local/include. */
static void advise_on_foreign_header(const char *log) {
    regex_t pattern;
    regmatch_t match[2];
    pattern_compile(&pattern, "(/[^:\n]+\\.h(pp)?):[0-9:]+ [^\n]*error: ");
    if (regexec(&pattern, log, COUNT_OF(match), match, 0) == 0) {
        const char *path = matched_text(log, match[1]);
        if (access(text("%scrt/host_config.h", file_folder(path)), F_OK) == 0)
            fprintf(stderr, "heddle: help: `%s` " NVCC_HEADER_ADVICE ".\n", basename(path));
    }
    regfree(&pattern);
}

void show_compiler_log(const char *log, bool from_nvcc) {
    fputs(log, stderr);
    if (!from_nvcc && strstr(log, "error: ")) advise_on_foreign_header(log);
    Words errors = error_messages(log);
    for (size_t i = 0; i < COUNT_OF(hints); i++) {
        const char *advice = advice_for(&hints[i], errors, from_nvcc);
        if (advice) fprintf(stderr, "heddle: help: %s.\n", advice);
    }
}
