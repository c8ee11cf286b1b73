/* Finds the stores that may bypass the cache, which saves reading each line before it is overwritten. The run time
 * allows that when the output is too large to stay cached anyway. */
#include "codegen/lower.h"

enum { SEARCH_DEPTH = 12, MOST_VISITS = 100 };

/* The pointer parameter that an address is counted from, or NULL if that is not clear. */
static const Inst *parameter_behind(const Inst *address, unsigned depth, unsigned *visits) {
    if (address->op == OP_LOAD) return address->access.space == SPACE_PARAM ? address : NULL;
    if (address->op != OP_ADD && address->op != OP_PHI) return NULL;
    for (uint32_t i = 0; depth > 0 && i < address->arg_count && ++*visits < MOST_VISITS; i++) {
        const Inst *parameter = parameter_behind(address->args[i], depth - 1, visits);
        if (parameter) return parameter;
    }
    return NULL;
}

static const Inst *parameter_of(const Inst *access) {
    bool is_global =
        access->flags & IR_MEMORY && (access->access.space == SPACE_GLOBAL || access->access.space == SPACE_GENERIC);
    return is_global ? parameter_behind(access->args[0], SEARCH_DEPTH, &(unsigned){0}) : NULL;
}

bool *find_streaming_stores(const Emitter *e) {
    bool *streams = IR_INST_TABLE(e->fn, bool), *is_read = IR_INST_TABLE(e->fn, bool);
    /* Such stores are not kept in order with others. */
    if (!e->kernel->atomics_can_wait) return streams;
    IR_FOR_EACH(inst, e->fn)
        if (inst->op != OP_STORE && parameter_of(inst)) is_read[parameter_of(inst)->id] = true;
    IR_FOR_EACH(inst, e->fn)
        streams[inst->id] = inst->op == OP_STORE && parameter_of(inst) && !is_read[parameter_of(inst)->id];
    return streams;
}
