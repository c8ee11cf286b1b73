/* The front is PTX to IR, and the back IR to machine code. */
#include "compiler/compile.h"

#include "codegen/codegen.h"
#include "instrument/instrument.h"

#include <pthread.h>

enum { STACK_SIZE = 512 << 20 };

const char compiler_fault_help[] = "this is a fault in heddle; please report it with the program";

Program *compile_front(Arena *arena, const Source *source, const PtxKernel *kernel, Variant variant, Problem *problem) {
    PtxError error = {0};
    Program *program = ptx_translate(arena, source->outline, kernel, variant, &error);
    if (!program) problem_from_ptx(problem, &error);
    return program;
}

bool compile_back(Program *program, Variant variant, Bytes *image, Problem *problem) {
    Compiled compiled = codegen_image(program, variant, instrument_for(variant.mode));
    *image = (Bytes){compiled.bytes, compiled.size};
    return !compiled.error || problem_set(problem, PROBLEM_COMPILER, compiler_fault_help, "%s", compiled.error);
}

void compile_start_thread(void *(*work)(void *), void *argument) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    int error = pthread_create(&thread, &attributes, work, argument);
    pthread_attr_destroy(&attributes);
    if (error) die("the compiler cannot start a thread: %s", strerror(error));
}
