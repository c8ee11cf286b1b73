/* Runs a file of instruction cases, and prints a hash of each one's results. A real GPU printed those in answers/.
 *
 *   run_cases CASES           the hashes
 *   run_cases CASES VALUES    also writes every output to VALUES, to find where two devices differ
 *   run_cases -p CASES        only prints the PTX */
#include "cases.h"
#include "driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CASES_PER_KERNEL = 24 };

typedef uint64_t Plane[CASE_THREADS];

static CUdeviceptr upload_inputs(const Case *cases, size_t count) {
    size_t planes = 1;
    for (size_t i = 0; i < count; i++) planes += cases[i].inputs.count;
    Plane *values = must_alloc(planes * sizeof(Plane)), *next = values;
    for (const Case *c = cases; c < cases + count; c++)
        for (unsigned slot = 0; slot < c->inputs.count; slot++, next++)
            for (unsigned i = 0; i < CASE_THREADS; i++) (*next)[i] = input_value(c->inputs.items[slot].kind, slot, i);
    CUdeviceptr inputs;
    DRIVER(cuMemAlloc(&inputs, planes * sizeof(Plane)));
    DRIVER(cuMemcpyHtoD(inputs, values, planes * sizeof(Plane)));
    free(values);
    return inputs;
}

static Plane *run_kernel(const Case *cases, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += cases[i].outputs.count * sizeof(Plane);
    CUdeviceptr inputs = upload_inputs(cases, count), outputs, scratch;
    DRIVER(cuMemAlloc(&outputs, size));
    DRIVER(cuMemsetD8(outputs, 0, size));
    DRIVER(cuMemAlloc(&scratch, (size_t)CASE_THREADS * SCRATCH_BYTES));

    char *text = cases_module(cases, count);
    CUmodule module;
    CUfunction kernel;
    DRIVER(cuModuleLoadData(&module, text));
    DRIVER(cuModuleGetFunction(&kernel, module, "cases"));
    DRIVER(cuLaunchKernel(kernel, CASE_THREADS / CASE_BLOCK, 1, 1, CASE_BLOCK, 1, 1, 0, NULL,
                          (void *[]){&inputs, &outputs, &scratch}, NULL));
    Plane *results = must_alloc(size);
    DRIVER(cuMemcpyDtoH(results, outputs, size));

    DRIVER(cuModuleUnload(module));
    DRIVER(cuMemFree(inputs));
    DRIVER(cuMemFree(outputs));
    DRIVER(cuMemFree(scratch));
    free(text);
    return results;
}

/* PTX does not say which NaN most double operations give, so an output of class f64 counts them all as one. With .ftz
 * the GPU flushes a result that only just rounds up to the smallest normal float, and heddle keeps it; an output of
 * class `flushed` counts that float as zero. */
static uint64_t hash_output(uint64_t hash, const ValueClass *kind, const Plane values) {
    bool is_double = kind == value_class("f64"), is_flushed = kind == value_class("flushed");
    for (unsigned i = 0; i < CASE_THREADS; i++) {
        uint64_t value = values[i];
        if (is_double && value << 1 > UINT64_C(0x7ff) << 53) value = UINT64_MAX;
        if (is_flushed && (value & INT32_MAX) == 1 << 23) value -= 1 << 23;
        hash = scramble(hash + value);
    }
    return hash;
}

static void run_batch(const Case *cases, size_t count, FILE *values) {
    Plane *results = run_kernel(cases, count), *next = results;
    for (const Case *c = cases; c < cases + count; c++) {
        uint64_t hash = 0;
        VEC_FOR_EACH(output, c->outputs) hash = hash_output(hash, output->kind, *next++);
        printf("%08x %s\n", (uint32_t)hash, c->label);
    }
    if (values) fwrite(results, sizeof(Plane), (size_t)(next - results), values);
    free(results);
}

int main(int argc, char **argv) {
    if (argc != 2 && argc != 3) die("usage: run_cases CASES [VALUES] | run_cases -p CASES");
    bool only_print = strcmp(argv[1], "-p") == 0;
    Arena arena = {0};
    CaseList cases = cases_read(&arena, argv[only_print ? argc - 1 : 1]);
    if (only_print) {
        char *text = cases_module(cases.items, cases.count);
        fputs(text, stdout);
        free(text);
    } else {
        FILE *values = argc == 3 ? fopen(argv[2], "wb") : NULL;
        if (argc == 3 && !values) die("cannot write %s", argv[2]);
        driver_start();
        for (size_t first = 0; first < cases.count; first += CASES_PER_KERNEL)
            run_batch(cases.items + first, MIN(cases.count - first, CASES_PER_KERNEL), values);
        if (values) fclose(values);
    }
    arena_free(&arena);
    return 0;
}
