/* Runs a loop once for each group of lanes that enters it in step.
 *
 * Compilers unroll a grid-stride loop behind a short one that does the odd trips. Lanes may leave that one on different
 * trips, so their index varies, though a warp nearly always has one or two groups in which it is still affine. So:
 *
 *     for (;;) {
 *         base = first(index - offset);
 *         if (index - offset == base) { the loop, with base + offset for the index; break; }
 *     }
 */
#include "ir/build.h"
#include "ir/cfg.h"
#include "ir/passes.h"

enum { SEARCH_DEPTH = 8, WARP_STEP_ZEROS = 5 };

typedef struct {
    Func *fn;
    const Shapes *shapes;
    Builder choice, entry; /* before and after the test */
    Inst *in_step;
    Inst **copies;
    const Loop **copied_for;
} Regrouper;

static bool is_header_phi(const Inst *inst) {
    return inst->op == OP_PHI && inst->block->loop && inst->block == inst->block->loop->header;
}

/* What is left of a sum without its uniform term. */
static const Inst *lane_term(const Shapes *shapes, const Inst *sum) {
    if (sum->op != OP_ADD) return NULL;
    unsigned side = is_uniform(shapes, sum->args[0]);
    return is_uniform(shapes, sum->args[1 - side]) ? sum->args[side] : NULL;
}

static bool steps_by_warps(const Shapes *shapes, const Inst *phi) {
    const Inst *step = phi_step(phi);
    return step && is_uniform(shapes, step) && shape_of(shapes, step).low_zeros >= WARP_STEP_ZEROS;
}

/* The stride that the value has if all lanes came the same way, through loops that step by whole warps. Else 0. */
static int32_t stride_in_step(const Shapes *shapes, const Inst *value, unsigned depth, bool *looped) {
    Shape shape = shape_of(shapes, value);
    if (depth == 0 || (is_header_phi(value) && !steps_by_warps(shapes, value))) return 0;
    if (is_header_phi(value)) {
        *looped = true;
        return stride_in_step(shapes, phi_start(value), depth - 1, looped);
    }
    if (lane_term(shapes, value) && (shape.kind == SHAPE_VARYING || value->block->loop))
        return stride_in_step(shapes, lane_term(shapes, value), depth - 1, looped);
    if (value->op != OP_PHI) return shape_is_one_run(shapes, shape) ? shape.stride : 0;
    int32_t stride = stride_in_step(shapes, value->args[0], depth - 1, looped);
    for (uint32_t i = 1; stride && i < value->arg_count; i++)
        if (stride_in_step(shapes, value->args[i], depth - 1, looped) != stride) return 0;
    return stride;
}

static Inst *affine_copy(Regrouper *r, Inst *value) {
    bool looped = false;
    int32_t stride = stride_in_step(r->shapes, value, SEARCH_DEPTH, &looped);
    if (!stride || !looped) return NULL;
    Builder *b = &r->choice;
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
    if (changed) copy = ir_emit_like(&r->entry, value, args);
    r->copied_for[value->id] = loop;
    return r->copies[value->id] = copy;
}

/* The block that has the loop's only way out, if groups of lanes can run it one after another. */
static Block *only_exiting_block(const Func *fn, const Loop *loop) {
    Block *exiting = NULL;
    for (uint32_t index = loop->header->index; index <= loop->latch->index; index++) {
        Block *block = fn->blocks.items[index];

        IR_FOR_EACH_INST(inst, block)
            if (ir_meets_other_lanes(inst)) return NULL;
        for (unsigned i = 0; i < block->successor_count; i++) {
            if (loop_contains(loop, block->successors[i])) continue;
            if (exiting) return NULL;
            exiting = block;
        }
    }
    return exiting;
}

static void use_copies(Regrouper *r, const Loop *loop) {
    IR_FOR_EACH_IN_LOOP(user, r->fn, loop)
        for (uint32_t i = 0; i < user->arg_count; i++) {
            Inst *copy =
                loop_contains(loop, user->args[i]->block) ? NULL : copy_in_step(r, loop, user->args[i], SEARCH_DEPTH);
            if (copy) user->args[i] = copy;
        }
}

/* The loop's results now come through a block that some lanes reach without it. */
static void pass_results(Func *fn, Block *choice, Block *done, Block *exit) {
    Builder before = ir_before(fn, choice->last), after = ir_before(fn, done->last);
    IR_FOR_EACH_PHI(phi, exit) {
        uint32_t variable = ir_variable(fn, phi->type);
        ir_set(&before, variable, ir_const(&before, phi->type, 0));
        ir_set(&after, variable, phi->args[0]);
        Builder use = ir_before(fn, exit->predecessors.items[0]->last);
        phi->args[0] = ir_get(&use, variable);
    }
}

static bool regroup(Regrouper *r, const Loop *loop, Block *exiting) {
    Func *fn = r->fn;
    Block *header = loop->header, *exit = exiting->successors[loop_contains(loop, exiting->successors[0])];
    Block *choice = cfg_split_edge(fn, header->predecessors.items[1 - loop_back_edge(loop)], header);
    Block *start = cfg_split_edge(fn, choice, header);
    r->choice = ir_before(fn, choice->last);
    r->entry = ir_before(fn, start->last);
    r->in_step = NULL;
    use_copies(r, loop);
    if (!r->in_step) return false;

    Block *done = cfg_split_edge(fn, exiting, exit), *join = cfg_split_edge(fn, done, exit);
    cfg_split_edge(fn, join, exit);
    pass_results(fn, choice, done, exit);
    cfg_add_branch(fn, choice, r->in_step, join);
    cfg_add_branch(fn, join, r->in_step, choice);
    return true;
}

void ir_regroup_loops(Func *fn, const Shapes *shapes) {
    Regrouper r = {
        .fn = fn, .shapes = shapes, .copies = IR_INST_TABLE(fn, Inst *), .copied_for = IR_INST_TABLE(fn, const Loop *)};
    Block **exiting = IR_BLOCK_TABLE(fn, Block *);
    size_t count = fn->blocks.count;
    IR_FOR_EACH_BLOCK(block, fn)
        if (block->loop && block == block->loop->header && loop_is_innermost(fn, block->loop))
            exiting[block->index] = only_exiting_block(fn, block->loop);
    /* Backwards, so that each search meets only instructions that have shapes. */
    bool changed = false;
    while (count-- > 0)
        if (exiting[count]) changed |= regroup(&r, fn->blocks.items[count]->loop, exiting[count]);
    ir_structure(fn);
    if (changed) ir_promote_variables(fn);
}
