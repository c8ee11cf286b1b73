#include "codegen/index_kind.h"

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

IndexGuess guess_index(const Emitter *e, const Inst *access) {
    const Inst *address = access->args[0];
    if (access->op == OP_ATOMIC || access->access.space == SPACE_LOCAL) return (IndexGuess){0};
    Origins origins = {0};
    find_origins(e, address, 2 * SEARCH_DEPTH, &origins);
    bool consecutive = may_have_stride(e, address, access_size(access->access), SEARCH_DEPTH);
    return (IndexGuess){consecutive, origins.visits && !origins.scattered && (origins.bent || !consecutive)};
}
