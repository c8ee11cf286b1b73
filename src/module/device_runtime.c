/* Written in PTX, so that it links like any other part of a module. */
#include "module/device_runtime.h"

/* A group's handle is the address of the launch's workspace, whose second word counts arrivals. The first block adds
 * whatever makes all of them together flip its top bit. */
static const char ptx[] =
    ".version 7.0\n"
    ".target sm_80\n"
    ".address_size 64\n"
    ".weak .func (.param .b64 handle) cudaCGGetIntrinsicHandle(.param .b32 scope) {\n"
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

void device_runtime_add(Arena *arena, PtxTexts *texts) {
    bool named = false;
    VEC_FOR_EACH(text, *texts) named = named || strstr(text->text, "cudaCG");
    if (named) VEC_PUSH(arena, *texts, (PtxText){"heddle's device runtime", ptx, sizeof ptx - 1});
}
