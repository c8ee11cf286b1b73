/* In a loop that thins out, lets the active lanes take turns through a block's gathers and what depends on them.
 *
 * That costs nothing for idle lanes. And since the loop's own counting stays in vectors, the processor mispredicts once
 * for each trip of the warp, where lanes that ran the whole loop in turn would each do so. */
#include "ir/passes.h"
#include "ir/thinning.h"

/* As in vector_cost. */
enum { TURN_START = 8, SCALAR_LOAD = 3, SCALAR_DIVISION = 4, SCALAR_ARITHMETIC = 1 };
enum { FEWEST_GATHERS = 2, LONGEST_TURN = 100, SEARCH_DEPTH = 6 };

typedef struct {
    Inst *members[LONGEST_TURN];
    unsigned count;
    Inst *end; /* they all move to just before this */
} Turn;

static bool is_member(const Turn *turn, const Inst *inst) {
    for (unsigned i = 0; i < turn->count; i++)
        if (turn->members[i] == inst) return true;
    return false;
}

/* Whether it has a scalar form, and loads may move past it. */
static bool is_plain(const Inst *inst) {
    if (inst->op == OP_LOAD)
        return inst->access.order == ORDER_WEAK && inst->access.space != SPACE_LOCAL &&
               inst->access.space != SPACE_GENERIC;
    return inst->flags & IR_PURE && !(inst->flags & IR_VARIES) &&
           !(inst->flags & IR_ROUNDS && inst->imm != ROUND_NEAREST);
}

static Turn find_turn(const Thinning *t, const Block *block) {
    Turn turn = {.end = block_after_phis(block)};
    for (; is_plain(turn.end); turn.end = turn.end->next) {
        bool joins = access_is_scattered(t, turn.end);
        for (uint32_t i = 0; i < turn.end->arg_count; i++) joins |= is_member(&turn, turn.end->args[i]);
        if (joins && turn.count == LONGEST_TURN) return (Turn){0};
        if (joins) turn.members[turn.count++] = turn.end;
    }
    return turn;
}

static unsigned scalar_cost(const Inst *inst) {
    if (inst->op == OP_LOAD) return SCALAR_LOAD;
    if (inst->op == OP_FDIV || inst->op == OP_FSQRT || ir_is_division(inst)) return SCALAR_DIVISION;
    return inst->op == OP_RESULT || (inst->type == TY_B64 && ir_is_linear(inst)) ? 0 : SCALAR_ARITHMETIC;
}

/* Whether the value changes only as the loop's counters do. */
static bool is_counted(const Loop *loop, const Inst *value, unsigned depth) {
    if (!loop_contains(loop, value->block) || (value->block == loop->header && phi_step(value))) return true;
    if (depth == 0 || !(value->flags & IR_PURE)) return false;
    for (uint32_t i = 0; i < value->arg_count; i++)
        if (!is_counted(loop, value->args[i], depth - 1)) return false;
    return true;
}

/* Whether the data has given each lane a number of trips. A search may well keep all its lanes to the end. */
static bool has_ragged_rows(const Thinning *t, const Loop *loop) {
    IR_FOR_EACH_IN_LOOP(inst, t->fn, loop)
        if (inst->op == OP_BRANCH && block_leaves(inst->block, loop) && t->from_data[inst->id] &&
            is_counted(loop, inst->args[0], SEARCH_DEPTH))
            return true;
    return false;
}

/* On an average trip, a little over half of the lanes are active. */
bool block_takes_turns(const Thinning *t, const Block *block) {
    if (!block->loop || !has_ragged_rows(t, block->loop)) return false;
    Turn turn = find_turn(t, block);
    unsigned vector = 0, scalar = TURN_START, gathers = 0;
    for (unsigned i = 0; i < turn.count; i++) {
        gathers += access_is_scattered(t, turn.members[i]);
        vector += vector_cost(t, turn.members[i]);
        scalar += scalar_cost(turn.members[i]);
    }
    return gathers >= FEWEST_GATHERS && scalar * t->shapes->lanes * 5 / 8 < vector;
}

static void take_turns(Thinning *t, Turn turn) {
    Builder b = ir_before(t->fn, turn.end);
    Inst *scalars[LONGEST_TURN];
    ir_emit(&b, OP_TURNS, TY_VOID, 0, NULL);
    for (unsigned i = 0; i < turn.count; i++) {
        const Inst *member = turn.members[i];
        Inst *args[3];
        for (uint32_t k = 0; k < member->arg_count; k++) args[k] = first_lane_value(t, &b, member->args[k]);
        t->scalars[member->id] = scalars[i] = ir_emit_like(&b, member, args);
        if (member->op == OP_LOAD && is_counted(b.block->loop, member->args[0], SEARCH_DEPTH))
            scalars[i]->flags |= IR_WALKS;
    }
    ir_emit(&b, OP_TURNS_END, TY_VOID, 0, NULL);
    for (unsigned i = 0; i < turn.count; i++) {
        Inst *member = turn.members[i];
        if (member->type == TY_TUPLE)
            ir_remove(member);
        else
            ir_replace(member, ir_unary(&b, OP_COLLECT, scalars[i]));
    }
}

void ir_take_turns(Func *fn, const Shapes *shapes) {
    Thinning t = thinning_find(fn, shapes);
    bool *chosen = IR_BLOCK_TABLE(fn, bool);
    IR_FOR_EACH_BLOCK(block, fn) chosen[block->index] = block_takes_turns(&t, block);
    IR_FOR_EACH_BLOCK(block, fn)
        if (chosen[block->index]) take_turns(&t, find_turn(&t, block));
    ir_apply_replacements(fn);
}
