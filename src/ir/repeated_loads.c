/* Drops a load that repeats an earlier one. A CUDA compiler loads again after every store, unless the pointers are
 * `__restrict__`; here the launch has shown which of them lead to different allocations. */
#include "ir/aliases.h"
#include "ir/passes.h"

enum { SEARCH_LENGTH = 400 };

static bool is_same_load(const Inst *a, const Inst *b) {
    return a->op == OP_LOAD && ir_resolve(a->args[0]) == ir_resolve(b->args[0]) && a->type == b->type &&
           a->access.space == b->access.space;
}

/* Through the blocks that have one way in. */
static Inst *before(const Inst *inst) {
    if (inst->previous) return inst->previous;
    return inst->block->predecessors.count == 1 ? inst->block->predecessors.items[0]->last : NULL;
}

static Inst *earlier_load(const Inst *load) {
    Inst *other = before(load);
    for (unsigned steps = 0; other && steps < SEARCH_LENGTH; steps++, other = before(other)) {
        if (!(other->flags & IR_ENDS_BLOCK) && ir_orders_memory(other)) return NULL;
        if (is_same_load(other, load)) return other;
    }
    return NULL;
}

static bool is_written_between(const Aliases *aliases, const Inst *first, const Inst *load) {
    for (const Inst *other = load; other != first; other = before(other))
        if (other->op == OP_STORE && accesses_may_share_memory(aliases, other, load)) return true;
    return false;
}

void ir_drop_repeated_loads(Func *fn) {
    if (!fn->program->separate_pointers) return;
    Aliases aliases = aliases_find(fn);
    bool changed = false;
    IR_FOR_EACH(load, fn) {
        if (load->op != OP_LOAD || load->type == TY_TUPLE || ir_orders_memory(load) || !access_origin(&aliases, load))
            continue;
        Inst *first = earlier_load(load);
        if (!first || is_written_between(&aliases, first, load)) continue;
        ir_replace(load, first);
        changed = true;
    }
    if (changed) ir_clean_up(fn);
}
