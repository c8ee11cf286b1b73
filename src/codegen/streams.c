/* Finds the stores that may bypass the cache, which saves reading each line before it is overwritten. The run time
 * allows that when the output is too large to stay cached anyway. */
#include "codegen/lower.h"

bool *find_streaming_stores(const Emitter *e) {
    bool *streams = IR_INST_TABLE(e->fn, bool);
    /* Such stores are not kept in order with others. */
    if (!e->kernel->atomics_can_wait) return streams;
    uint64_t read = 0;
    IR_FOR_EACH(inst, e->fn)
        if (inst->flags & IR_MEMORY && inst->op != OP_STORE) read |= access_origin(&e->aliases, inst);
    IR_FOR_EACH(inst, e->fn) streams[inst->id] = inst->op == OP_STORE && access_origin(&e->aliases, inst) & ~read;
    return streams;
}
