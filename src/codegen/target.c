#include "codegen/target.h"

#include "base/vector_unit.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/Support.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The PTX has been through an optimiser already; these passes only tidy what lowering adds. */
#define PASSES "function(mem2reg,early-cse,simplifycfg,instcombine<no-verify-fixpoint>,loop-mssa(licm),adce)"
/* Past this many IR instructions, LLVM would take minutes to optimise what is mostly calls or debug code. */
enum { LARGEST_OPTIMIZED = 16000 };
#define HURRIED_PASSES "function(mem2reg)"
#define TRIPLE "x86_64-pc-linux-gnu"

bool dump_requested(const char *stage) {
    const char *stages = getenv("HEDDLE_DUMP");
    return stages && strstr(stages, stage);
}

static void initialize_llvm(void) {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86Target();
    LLVMInitializeX86TargetMC();
    LLVMInitializeX86AsmPrinter();
    LLVMInitializeX86AsmParser();
    /* The first two take a tenth of the time, and gain nothing on processors that reorder so much themselves. The third
     * would turn choices on the data into branches. */
    static const char *const options[] = {"heddle", "-disable-post-ra", "-disable-x86-domain-reassignment",
                                          "-x86-cmov-converter=false"};
    LLVMParseCommandLineOptions(COUNT_OF(options), options, NULL);
}

const char *target_open(Target *target) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, initialize_llvm);
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return "heddle needs a processor with AVX2 and FMA";
    target->avx512 = vector_unit_is_avx512();
    return NULL;
}

static void create_machine(Target *target) {
    char *cpu = LLVMGetHostCPUName(), *host_features = LLVMGetHostCPUFeatures();
    char *features = must_format("%s%s", host_features, target->avx512 ? "" : ",-avx512f");
    target->machine = LLVMCreateTargetMachine(LLVMGetTargetFromName("x86-64"), TRIPLE, cpu, features,
                                              target->hurried ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault,
                                              LLVMRelocPIC, LLVMCodeModelSmall);
    free(features);
    LLVMDisposeMessage(host_features);
    LLVMDisposeMessage(cpu);
}

void target_close(Target *target) {
    if (target->machine) LLVMDisposeTargetMachine(target->machine);
}

void target_prepare_module(Target *target, LLVMModuleRef module, size_t ir_size) {
    target->hurried = ir_size > LARGEST_OPTIMIZED;
    create_machine(target);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(target->machine);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);
    LLVMSetTarget(module, TRIPLE);
}

static LLVMMemoryBufferRef generate(const Target *target, LLVMModuleRef module, LLVMCodeGenFileType type) {
    LLVMMemoryBufferRef output;
    char *error;
    if (LLVMTargetMachineEmitToMemoryBuffer(target->machine, module, type, &error, &output))
        die("LLVM failed: %s", error);
    return output;
}

static void dump_assembly(const Target *target, LLVMModuleRef module) {
    LLVMModuleRef copy = LLVMCloneModule(module);
    LLVMMemoryBufferRef text = generate(target, copy, LLVMAssemblyFile);
    fwrite(LLVMGetBufferStart(text), 1, LLVMGetBufferSize(text), stderr);
    LLVMDisposeMemoryBuffer(text);
    LLVMDisposeModule(copy);
}

const void *target_compile(const Target *target, LLVMModuleRef module, Arena *arena, size_t *size) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    if (dump_requested("verify")) LLVMVerifyModule(module, LLVMAbortProcessAction, NULL);
    LLVMErrorRef error = LLVMRunPasses(module, target->hurried ? HURRIED_PASSES : PASSES, target->machine, options);
    if (error) die("LLVM failed: %s", LLVMGetErrorMessage(error));
    LLVMDisposePassBuilderOptions(options);
    if (dump_requested("llvm")) LLVMDumpModule(module);
    if (dump_requested("asm")) dump_assembly(target, module);

    LLVMMemoryBufferRef object = generate(target, module, LLVMObjectFile);
    *size = LLVMGetBufferSize(object);
    const void *bytes = arena_copy(arena, LLVMGetBufferStart(object), *size);
    LLVMDisposeMemoryBuffer(object);
    return bytes;
}
