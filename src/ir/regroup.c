/* Gives a grid-stride loop affine indices, where its odd trips have left them varying. A warp nearly always has just
 * one or two groups of lanes that are in step:
 *
 *     base = first(index - offset);
 *     if (index - offset == base) the loop, with base + offset for the index;
 */
#include "ir/align.h"
#include "ir/passes.h"

enum { SEARCH_DEPTH = 8, WARP_STEP_ZEROS = 5 };

typedef struct {
    Func *fn;
    const Shapes *shapes;
    Groups *groups;
    Inst *in_step;
    Inst **copies;
    const Loop **copied_for;
} Regrouper;

static Inst *affine_copy(Regrouper *r, Inst *value) {
    int32_t stride = stride_in_step(r->shapes, value, WARP_STEP_ZEROS);
    if (!stride) return NULL;
    Builder *b = &r->groups->choice;
    Inst *lane = ir_resize(b, value->type, ir_leaf(b, OP_SPECIAL, TY_B32, SPECIAL_LANE), false);
    Inst *offset = ir_binary_imm(b, OP_MUL, lane, (uint64_t)stride), *own_base = ir_binary(b, OP_SUB, value, offset);
    Inst *base = ir_unary(b, OP_FIRST, own_base), *same = ir_binary(b, OP_EQ, own_base, base);
    r->in_step = r->in_step ? ir_binary(b, OP_AND, r->in_step, same) : same;
    return ir_binary(b, OP_ADD, base, offset);
}

/* The value worked out again from indices that are in step, or NULL if it depends on none. */
static Inst *copy_in_step(Regrouper *r, const Loop *loop, Inst *value, unsigned depth) {
    if (depth == 0 || shape_of(r->shapes, value).kind != SHAPE_VARYING) return NULL;
    if (r->copied_for[value->id] == loop) return r->copies[value->id];
    Inst *copy = value->op == OP_PHI ? affine_copy(r, value) : NULL, *args[3];
    bool arithmetic = value->flags & IR_PURE && value->op != OP_RESULT && value->type != TY_TUPLE, changed = false;
    for (uint32_t i = 0; arithmetic && i < value->arg_count; i++) {
        Inst *arg = copy_in_step(r, loop, value->args[i], depth - 1);
        args[i] = arg ? arg : value->args[i];
        changed |= arg != NULL;
    }
    if (changed) copy = ir_emit_like(&r->groups->entry, value, args);
    r->copied_for[value->id] = loop;
    return r->copies[value->id] = copy;
}

static void use_copies(Regrouper *r, const Loop *loop) {
    IR_FOR_EACH_IN_LOOP(user, r->fn, loop)
        for (uint32_t i = 0; i < user->arg_count; i++) {
            Inst *copy =
                loop_contains(loop, user->args[i]->block) ? NULL : copy_in_step(r, loop, user->args[i], SEARCH_DEPTH);
            if (copy) user->args[i] = copy;
        }
}

static bool regroup(void *context, Groups *groups) {
    Regrouper *r = context;
    r->groups = groups;
    r->in_step = NULL;
    groups_begin(r->fn, groups);
    use_copies(r, groups->loop);
    if (!r->in_step) return align_counters(r->shapes, groups);
    groups_end(r->fn, groups, r->in_step);
    return true;
}

void ir_regroup_loops(Func *fn, const Shapes *shapes) {
    Regrouper r = {
        .fn = fn, .shapes = shapes, .copies = IR_INST_TABLE(fn, Inst *), .copied_for = IR_INST_TABLE(fn, const Loop *)};
    groups_for_each_loop(fn, regroup, &r);
}
