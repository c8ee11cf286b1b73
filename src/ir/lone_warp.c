/* Finds the barriers that concern only a block's first warp, as the last ones of a reduction do: on both sides, as far
 * as the next barriers, nothing touches memory unless `threadIdx.x` is small. */
#include "ir/passes.h"

/* Whether only threads below `lanes` make the condition come out that way. */
static bool picks_first_warp(const Inst *condition, bool outcome, unsigned lanes) {
    if (!ir_is_comparison(condition)) return false;
    unsigned side = condition->args[0]->op == OP_CONST;
    const Inst *thread = condition->args[side], *bound = condition->args[1 - side];
    if (thread->op != OP_SPECIAL || thread->imm != SPECIAL_TID_X || bound->op != OP_CONST) return false;
    if (condition->op == OP_EQ || condition->op == OP_NE)
        return outcome == (condition->op == OP_EQ) && bound->imm < lanes;
    bool strict = (condition->op == OP_LT_S || condition->op == OP_LT_U) == outcome;
    return outcome != side && bound->imm < lanes + strict;
}

static bool *find_lone_blocks(const Func *fn) {
    bool *lone = IR_BLOCK_TABLE(fn, bool);
    IR_FOR_EACH_BLOCK(block, fn) {
        const Block *above = block->dominator;
        lone[block->index] =
            above && (lone[above->index] ||
                      (block->predecessors.count == 1 && above->last->op == OP_BRANCH &&
                       picks_first_warp(above->last->args[0], above->successors[0] == block, fn->program->lanes)));
    }
    return lone;
}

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

void ir_mark_lone_barriers(Func *fn) {
    const bool *lone = find_lone_blocks(fn);
    bool *needed = IR_INST_TABLE(fn, bool);
    find_needed(fn, true, lone, needed);
    find_needed(fn, false, lone, needed);
    IR_FOR_EACH(inst, fn)
        if (inst->op == OP_BARRIER && !needed[inst->id]) inst->flags |= IR_ONE_WARP;
}
