#include "codegen/index_guess.h"

#include "ir/fold.h"

#include <stdlib.h>

enum { SEARCH_DEPTH = 10, MOST_VISITS = 200 };

/* Whether a term with that stride reaches the value through operations that often leave it as it is. */
static bool may_have_stride(const Emitter *e, const Inst *inst, int64_t stride, unsigned depth) {
    Shape shape = emit_shape(e, inst);
    if (shape.kind != SHAPE_VARYING) return shape.stride == stride;
    if (depth == 0) return false;
    switch (inst->op) {
    case OP_MUL: {
        int64_t factor = inst->args[1]->op == OP_CONST ? sign_extend(inst->args[1]->imm, inst->type) : 0;
        return factor && stride % factor == 0 && may_have_stride(e, inst->args[0], stride / factor, depth - 1);
    }
    case OP_ADD:
    case OP_SUB:
    case OP_MIN_S:
    case OP_MIN_U:
    case OP_MAX_S:
    case OP_MAX_U:
    case OP_ABS:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_REM_S:
    case OP_REM_U:
    case OP_SELECT:
    case OP_PHI:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_TRUNC:
        for (uint32_t i = 0; i < MIN(inst->arg_count, 3); i++)
            if (may_have_stride(e, inst->args[i], stride, depth - 1)) return true;
        return false;
    default: return false;
    }
}

/* Whether it comes from a division, and so is the same in long stretches of lanes. */
static bool is_stepwise(const Emitter *e, const Inst *inst, unsigned depth) {
    Shape shape = emit_shape(e, inst);
    if (shape.kind != SHAPE_VARYING) return !shape.stride;
    if (inst->op == OP_DIV_S || inst->op == OP_DIV_U || inst->op == OP_SHR_S || inst->op == OP_SHR_U) return true;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (depth == 0 || !is_stepwise(e, inst->args[i], depth - 1)) return false;
    return inst->flags & IR_PURE;
}

/* Lanes are probably far apart if they get their values from memory, or each have a row of their own. */
static bool scatters(const Emitter *e, const Inst *inst) {
    enum { LARGEST_STRUCTURE = 16 };
    if (inst->op != OP_MUL) return !(inst->flags & IR_PURE) && inst->op != OP_PHI;
    bool small =
        inst->args[1]->op == OP_CONST && llabs(sign_extend(inst->args[1]->imm, inst->type)) <= LARGEST_STRUCTURE;
    return !small && !is_stepwise(e, inst, SEARCH_DEPTH / 2);
}

static bool bends(const Inst *inst) {
    if (inst->op == OP_PHI) return inst->block->predecessors.count == 1;
    return inst->op == OP_AND || inst->op == OP_XOR || inst->op == OP_SHR_U || inst->op == OP_SHR_S ||
           inst->op == OP_DIV_S || inst->op == OP_DIV_U || inst->flags & IR_FLOAT;
}

typedef struct {
    unsigned visits;
    bool scattered;
    bool bent; /* by something that rarely leaves neighbours as neighbours */
} Origins;

static void find_origins(const Emitter *e, const Inst *inst, unsigned depth, Origins *origins) {
    if (emit_shape(e, inst).kind != SHAPE_VARYING || depth == 0 || ++origins->visits > MOST_VISITS) return;
    origins->scattered |= scatters(e, inst);
    origins->bent |= bends(inst);
    for (uint32_t i = 0; !origins->scattered && i < inst->arg_count; i++)
        find_origins(e, inst->args[i], depth - 1, origins);
}

/* Works a value out for each lane, as if the first thread of the grid were in lane 0 and every unknown term were zero.
 */
typedef struct {
    const Emitter *e;
    unsigned visits;
    bool doubtful; /* an unknown term could change the pattern */
} Rehearsal;

typedef struct {
    uint64_t of[MAX_LANES];
    bool has_unknown_term;
} Rehearsed;

static bool rehearse(Rehearsal *r, const Inst *inst, unsigned depth, Rehearsed *result);

static bool is_level(const Emitter *e, const Rehearsed *x) {
    for (unsigned lane = 1; lane < e->lanes; lane++)
        if (x->of[lane] != x->of[0]) return false;
    return true;
}

static bool is_division(const Inst *inst) { return inst->op >= OP_DIV_S && inst->op <= OP_REM_U; }

static bool is_linear(const Inst *inst) {
    return inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_ZEXT || inst->op == OP_SEXT ||
           inst->op == OP_TRUNC || (inst->op == OP_MUL && inst->args[1]->op == OP_CONST);
}

static bool is_bitwise(const Inst *inst) {
    if (inst->op == OP_OR) return true;
    return (inst->op == OP_AND || inst->op == OP_XOR || inst->op == OP_SHR_U || inst->op == OP_SHR_S) &&
           inst->args[1]->op == OP_CONST;
}

/* A divisor that is not known is taken to be the length of a row, in which the whole warp lies. */
static bool rehearse_division(Rehearsal *r, const Inst *inst, const Rehearsed *x, Rehearsed *result) {
    const Inst *divisor = inst->args[1];
    *result = inst->op == OP_REM_S || inst->op == OP_REM_U ? *x : (Rehearsed){0};
    r->doubtful = result->has_unknown_term = true;
    return emit_is_uniform(r->e, divisor) && (divisor->op != OP_CONST || divisor->imm >= r->e->lanes);
}

static bool rehearse_operation(Rehearsal *r, const Inst *inst, unsigned depth, Rehearsed *result) {
    Rehearsed x, y = {0};
    /* Compilers divide 64-bit numbers in two ways, and join the results. */
    if (inst->op == OP_PHI && inst->arg_count == 2 && depth > 0 && emit_shape(r->e, inst).kind == SHAPE_VARYING &&
        (is_division(inst->args[0]) || is_division(inst->args[1])))
        return rehearse(r, inst->args[is_division(inst->args[1])], depth - 1, result);
    bool arithmetic = inst->flags & IR_PURE && inst->op != OP_RESULT && inst->arg_count;
    if ((!arithmetic && inst->op != OP_LOAD) || inst->arg_count > 2 || depth == 0 || ++r->visits > MOST_VISITS ||
        !rehearse(r, inst->args[0], depth - 1, &x) ||
        (inst->arg_count == 2 && !rehearse(r, inst->args[1], depth - 1, &y)))
        return false;
    if (is_division(inst)) return rehearse_division(r, inst, &x, result);
    if (!is_linear(inst) && !is_bitwise(inst)) {
        *result = (Rehearsed){.has_unknown_term = true};
        return is_level(r->e, &x) && is_level(r->e, &y);
    }
    for (unsigned lane = 0; lane < r->e->lanes; lane++) fold_integer(inst, x.of[lane], y.of[lane], &result->of[lane]);
    result->has_unknown_term = x.has_unknown_term || y.has_unknown_term;
    r->doubtful |= is_bitwise(inst) && result->has_unknown_term && emit_shape(r->e, inst).kind == SHAPE_VARYING;
    return true;
}

static bool rehearse(Rehearsal *r, const Inst *inst, unsigned depth, Rehearsed *result) {
    Shape shape = emit_shape(r->e, inst);
    bool is_round = UINT64_C(1) << shape.low_zeros >= r->e->lanes && shape.kind != SHAPE_VARYING;
    if (rehearse_operation(r, inst, depth, result)) {
        result->has_unknown_term &= !is_round;
        return true;
    }
    for (unsigned lane = 0; lane < r->e->lanes; lane++)
        result->of[lane] = inst->op == OP_CONST
                               ? inst->imm
                               : (uint64_t)shape_offset(&r->e->shapes, shape, lane) & type_ones(inst->type);
    result->has_unknown_term = inst->op != OP_CONST && !is_round;
    return shape.kind != SHAPE_VARYING;
}

static bool guess_permutation(const Emitter *e, const Inst *access, Pattern *pattern, bool *doubtful) {
    Rehearsal rehearsal = {.e = e};
    Rehearsed address;
    if (!rehearse(&rehearsal, access->args[0], 2 * SEARCH_DEPTH, &address)) return false;
    for (unsigned lane = 0; lane < e->lanes; lane++)
        pattern->offsets[lane] = (int32_t)(address.of[lane] - address.of[lane & -e->shapes.piece_lanes]);
    *doubtful = rehearsal.doubtful;
    return pattern_is_dense(e, access, pattern);
}

static bool follows_loop(const Inst *inst, const Loop *loop, unsigned depth) {
    if (inst->op == OP_PHI) return inst->block == loop->header;
    for (uint32_t i = 0; is_linear(inst) && depth > 0 && i < inst->arg_count; i++)
        if (follows_loop(inst->args[i], loop, depth - 1)) return true;
    return false;
}

/* Lanes that each load several neighbours may also overlap, one element apart. */
static bool guess_steps(const Emitter *e, const Inst *inst, IndexGuess *guess) {
    unsigned step = access_size(inst->access);
    bool consecutive = may_have_stride(e, inst->args[0], step, SEARCH_DEPTH);
    if (!consecutive) step = type_size(inst->access.element);
    for (unsigned lane = 0; lane < e->lanes; lane++)
        guess->pattern.offsets[lane] = (int64_t)(lane % e->shapes.piece_lanes) * step;
    if (consecutive)
        guess->kind = GUESS_CONSECUTIVE;
    else if (may_have_stride(e, inst->args[0], step, SEARCH_DEPTH) && pattern_is_dense(e, inst, &guess->pattern))
        guess->kind = GUESS_PERMUTED;
    return guess->kind != GUESS_NONE;
}

static bool chooses_pointer(const Emitter *e, const Inst *inst, unsigned depth) {
    if (inst->type != TY_B64 || emit_shape(e, inst).kind != SHAPE_VARYING) return false;
    if (inst->op == OP_SELECT || (inst->op == OP_PHI && e->shapes.joins[inst->block->index]))
        return inst->arg_count > 1;
    return inst->op == OP_ADD && depth > 0 &&
           (chooses_pointer(e, inst->args[0], depth - 1) || chooses_pointer(e, inst->args[1], depth - 1));
}

IndexGuess guess_index(const Emitter *e, const Inst *access) {
    const Inst *address = access->args[0];
    IndexGuess guess = {GUESS_NONE};
    if (access->op == OP_ATOMIC || access->access.space == SPACE_LOCAL) return guess;
    Origins origins = {0};
    find_origins(e, address, 2 * SEARCH_DEPTH, &origins);
    bool doubtful = true;
    if (origins.visits && guess_permutation(e, access, &guess.pattern, &doubtful)) {
        guess.kind = GUESS_PERMUTED;
        guess.certain = !doubtful;
    } else if (guess_steps(e, access, &guess)) {
        doubtful = origins.bent;
    }
    guess.has_two_sources = access->op == OP_LOAD && chooses_pointer(e, address, SEARCH_DEPTH / 2);
    guess.nearby = origins.visits && !origins.scattered && (doubtful || !guess.kind);
    guess.walks = !guess.kind && !guess.nearby && access->op == OP_LOAD && access->access.space == SPACE_GLOBAL &&
                  access->block->loop && follows_loop(address, access->block->loop, SEARCH_DEPTH / 2);
    return guess;
}
