/* Functions that no text defines: the device's own services, and the math library. Each is a routine. */
#include "ptx/translator.h"

/* A signature is result:parameters, with w for 32 bits, q for 64 and - for nothing. */
typedef struct {
    const char *name, *signature;
    unsigned flags;
} External;

static const External externals[] = {
    {"vprintf", "w:qq", IR_EFFECT}, {"__assertfail", "-:qqwqq", IR_EFFECT},
    {"malloc", "q:q", IR_EFFECT},   {"__cuda_syscall_aligned_malloc", "q:qq", IR_EFFECT},
    {"free", "-:q", IR_EFFECT},     {"cudaGraphSetConditional", "-:qw", IR_EFFECT},
#define MATH(name, ...) {"__nv_" #name, NULL, IR_PURE},
#include "kernel/math_routines.def"
#undef MATH
};

static bool fits(const char *signature, const Signature *declared) {
    DeclarationList results = declared->results, params = declared->params;
    if (results.count != (signature[0] != '-') || params.count != strlen(signature + 2)) return false;
    for (size_t i = 0; i < params.count; i++)
        if (declaration_words(params.items[i]) != 1U + (signature[2 + i] == 'q')) return false;
    return !results.count || declaration_words(results.items[0]) == 1U + (signature[0] == 'q');
}

static _Noreturn void refuse_undefined(Translator *t, const char *name) {
    Token token = operand_at(t, CALL_TARGET)->token;
    if (strncmp(name, "__cudaCDP", strlen("__cudaCDP")) == 0 || strncmp(name, "cuda", strlen("cuda")) == 0)
        job_fail(t->job, PTX_UNIMPLEMENTED, token, "make this call from the host",
                 "`%s` belongs to the device runtime (dynamic parallelism), which is not implemented", name);
    job_fail(t->job, PTX_UNDEFINED_SYMBOL, token, "link the file that defines it, and build both with -rdc=true",
             "the device function `%s` is not defined", name);
}

Inst *external_call(Translator *t, const Declaration *function, Inst **args, Type result) {
    const External *external = externals;
    while (strcmp(external->name, function->name) != 0)
        if (++external == externals + COUNT_OF(externals)) refuse_undefined(t, function->name);
    const Signature *declared = &function->function->signature;
    if (external->signature && !fits(external->signature, declared))
        REFUSE(t, "`%s` is declared with the wrong parameters or result", function->name);
    Inst *call = ir_routine(&t->b, external->name, external->flags, 0, (uint32_t)declared->params.count, args);
    return result == TY_VOID ? NULL : ir_result(&t->b, result, call, 0);
}
