/* Written in PTX, so that it links like any other part of a module. */
#include "module/device_runtime.h"

#define HEAD ".version 7.0\n.target sm_80\n.address_size 64\n"

/* A group's handle is the address of the launch's workspace, whose second word counts arrivals. The first block adds
 * whatever makes all of them together flip its top bit. detail/group_barriers.h has the same barrier in C++, which
 * cannot serve here: these calls come from programs that are already built, and need no compiler to run. */
static const char grid_barriers[] =
    HEAD ".weak .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {\n"
         "    .reg .b32 high, low;\n"
         "    .reg .b64 workspace;\n"
         "    mov.u32 high, %envreg1;\n"
         "    mov.u32 low, %envreg2;\n"
         "    mov.b64 workspace, {low, high};\n"
         "    st.param.b64 [handle], workspace;\n"
         "    ret;\n"
         "}\n"
         ".weak .func (.param .b32 status) cudaCGSynchronize(.param .b64 handle, .param .b32 flags) {\n"
         "    .reg .pred p;\n"
         "    .reg .b32 x, y, z, arrival, before, now;\n"
         "    .reg .b64 workspace;\n"
         "    ld.param.b64 workspace, [handle];\n"
         "    barrier.sync 0;\n"
         "    mov.u32 x, %tid.x; mov.u32 y, %tid.y; mov.u32 z, %tid.z;\n"
         "    or.b32 x, x, y; or.b32 x, x, z;\n"
         "    setp.ne.u32 p, x, 0;\n"
         "    @p bra DONE;\n"
         "    mov.u32 x, %nctaid.x; mov.u32 y, %nctaid.y; mov.u32 z, %nctaid.z;\n"
         "    mul.lo.u32 x, x, y; mul.lo.u32 x, x, z;\n"
         "    sub.u32 arrival, 0x80000001, x;\n"
         "    mov.u32 x, %ctaid.x; mov.u32 y, %ctaid.y; mov.u32 z, %ctaid.z;\n"
         "    or.b32 x, x, y; or.b32 x, x, z;\n"
         "    setp.eq.u32 p, x, 0;\n"
         "    selp.b32 arrival, arrival, 1, p;\n"
         "    atom.add.release.gpu.u32 before, [workspace+4], arrival;\n"
         "WAIT:\n"
         "    ld.acquire.gpu.u32 now, [workspace+4];\n"
         "    xor.b32 now, now, before;\n"
         "    setp.ge.s32 p, now, 0;\n"
         "    @p bra WAIT;\n"
         "DONE:\n"
         "    barrier.sync 0;\n"
         "    st.param.b32 [status], 0;\n"
         "    ret;\n"
         "}\n";

/* A call that stores a `type` through its first parameter. `load` sets the registers of `arguments` for the routine in
 * device/kernel_calls.c, which returns the value or the negated error. */
#define STORING_CALL(name, type, parameters, declared, load, arguments)                                                \
    ".extern .func (.reg .b64 value) __heddle_" name "(" declared ");\n"                                               \
    ".weak .func (.param .b32 status) __cudaCDP2" name "(.param .b64 place" parameters ") {\n"                         \
    "    .reg .pred failed;\n"                                                                                         \
    "    .reg .b32 a, b;\n"                                                                                            \
    "    .reg .b64 value, address;\n" load "    call (value), __heddle_" name ", (" arguments ");\n"                   \
    "    ld.param.b64 address, [place];\n"                                                                             \
    "    setp.lt.s64 failed, value, 0;\n"                                                                              \
    "    @!failed st." type " [address], value;\n"                                                                     \
    "    cvt.u32.u64 a, value; neg.s32 a, a; selp.b32 a, a, 0, failed;\n"                                              \
    "    st.param.b32 [status], a;\n"                                                                                  \
    "    ret;\n"                                                                                                       \
    "}\n"
#define STORES(name, type) STORING_CALL(name, type, "", "", "", "")
#define STORES_GIVEN_WORD(name, type)                                                                                  \
    STORING_CALL(name, type, ", .param .b32 word", ".reg .b32 a", "    ld.param.b32 a, [word];\n", "a")

// clang-format off
static const char launches[] = HEAD
    ".extern .func (.reg .b64 buffer) __heddle_launch_prepare(.reg .b64 kernel, .reg .b32 a, .reg .b32 b,\n"
    "    .reg .b32 c, .reg .b32 x, .reg .b32 y, .reg .b32 z, .reg .b32 shared);\n"
    ".weak .func (.param .b64 buffer) __cudaCDP2GetParameterBufferV2(.param .b64 kernel,\n"
    "    .param .align 4 .b8 grid[12], .param .align 4 .b8 block[12], .param .b32 shared) {\n"
    "    .reg .b32 a, b, c, x, y, z, bytes;\n"
    "    .reg .b64 address;\n"
    "    ld.param.b64 address, [kernel];\n"
    "    ld.param.b32 a, [grid]; ld.param.b32 b, [grid+4]; ld.param.b32 c, [grid+8];\n"
    "    ld.param.b32 x, [block]; ld.param.b32 y, [block+4]; ld.param.b32 z, [block+8];\n"
    "    ld.param.b32 bytes, [shared];\n"
    "    call (address), __heddle_launch_prepare, (address, a, b, c, x, y, z, bytes);\n"
    "    st.param.b64 [buffer], address;\n"
    "    ret;\n"
    "}\n"
    ".extern .func (.param .b64 block) malloc(.param .b64 size);\n"
    ".extern .func free(.param .b64 block);\n"
    ".weak .func (.param .b32 status) __cudaCDP2Free(.param .b64 block) {\n"
    "    .reg .b64 address;\n"
    "    ld.param.b64 address, [block];\n"
    "    call free, (address);\n"
    "    st.param.b32 [status], 0;\n"
    "    ret;\n"
    "}\n"
    STORING_CALL("Malloc", "b64", ", .param .b64 size", ".reg .b64 block",
                 "    ld.param.b64 value, [size]; call (value), malloc, (value);\n", "value");

static const char questions[] = HEAD
    STORES("GetDevice", "b32")
    STORES("GetDeviceCount", "b32")
    STORES_GIVEN_WORD("DeviceGetLimit", "b64")
    STORES_GIVEN_WORD("StreamCreateWithFlags", "b64")
    STORES_GIVEN_WORD("EventCreateWithFlags", "b64")
    STORING_CALL("DeviceGetAttribute", "b32", ", .param .b32 attribute, .param .b32 device", ".reg .b32 a, .reg .b32 b",
                 "    ld.param.b32 a, [attribute]; ld.param.b32 b, [device];\n", "a, b");
// clang-format on

static bool any_names(const PtxTexts *texts, const char *prefix) {
    VEC_FOR_EACH(text, *texts)
        if (strstr(text->text, prefix)) return true;
    return false;
}

/* nvcc links in NVIDIA's own device runtime, which rests on private calls of its driver. */
static void drop_nvidias(PtxTexts *texts) {
    size_t kept = 0;
    VEC_FOR_EACH(text, *texts)
        if (!strstr(text->text, "__cuda_syscall_cnpv2")) texts->items[kept++] = *text;
    texts->count = kept;
}

void device_runtime_add(Arena *arena, PtxTexts *texts) {
    static const char name[] = "heddle's device runtime";
    drop_nvidias(texts);
    if (any_names(texts, "cudaCG")) VEC_PUSH(arena, *texts, (PtxText){name, grid_barriers, sizeof grid_barriers - 1});
    if (!any_names(texts, "__cudaCDP2")) return;
    VEC_PUSH(arena, *texts, (PtxText){name, launches, sizeof launches - 1});
    VEC_PUSH(arena, *texts, (PtxText){name, questions, sizeof questions - 1});
}
