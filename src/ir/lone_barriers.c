#include "ir/lone_barriers.h"

static bool is_shared_work(const Inst *inst, const bool *lone) {
    bool is_private =
        inst->flags & IR_MEMORY && (inst->access.space == SPACE_PARAM || inst->access.space == SPACE_LOCAL);
    return !lone[inst->block->index] && !is_private && !(inst->flags & (IR_PURE | IR_ENDS_BLOCK)) && inst->op != OP_PHI;
}

/* Carries "other warps may have worked since the last barrier" through a block, in either direction. */
static bool sweep(const Block *block, bool forwards, bool worked, const bool *lone, bool *needed) {
    for (const Inst *inst = forwards ? block->first : block->last; inst;
         inst = forwards ? inst->next : inst->previous) {
        needed[inst->id] |= worked;
        worked = inst->op != OP_BARRIER && (worked || is_shared_work(inst, lone));
    }
    return worked;
}

static void find_needed(const Func *fn, bool forwards, const bool *lone, bool *needed) {
    bool *worked = IR_BLOCK_TABLE(fn, bool);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t step = 0; step < fn->blocks.count; step++) {
            const Block *block = fn->blocks.items[forwards ? step : fn->blocks.count - 1 - step];
            Block *const *sources = forwards ? block->predecessors.items : block->successors;
            bool before = false;
            for (size_t i = 0; i < (forwards ? block->predecessors.count : block->successor_count); i++)
                before |= worked[sources[i]->index];
            bool after = sweep(block, forwards, before, lone, needed);
            changed |= after != worked[block->index];
            worked[block->index] = after;
        }
    }
}

void mark_lone_barriers(Func *fn, const bool *lone) {
    bool *needed = IR_INST_TABLE(fn, bool);
    find_needed(fn, true, lone, needed);
    find_needed(fn, false, lone, needed);
    IR_FOR_EACH(inst, fn)
        if (inst->op == OP_BARRIER && !needed[inst->id]) inst->flags |= IR_ONE_WARP;
}
