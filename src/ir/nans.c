/* A GPU's single-precision arithmetic gives one NaN, 0x7fffffff; a CPU's gives many, some negative.
 *
 * Float arithmetic cannot tell them apart, so a result is "raw" until its bits are seen: stored, or used as an integer.
 * Only there is it fixed. A phi or select of raw values stays raw, which keeps the fix out of loops. */
#include "ir/build.h"
#include "ir/passes.h"

#define GPU_NAN UINT32_C(0x7fffffff)
#define INFINITE UINT32_C(0x7f800000)

static bool is_choice(const Inst *inst) {
    return inst->type == TY_B32 && (inst->op == OP_PHI || inst->op == OP_SELECT);
}

static uint32_t first_choice(const Inst *inst) { return inst->op == OP_SELECT; }

static bool is_finite_constant(const Inst *inst) { return inst->op == OP_CONST && (inst->imm & INT32_MAX) < INFINITE; }

static bool is_bounded_by_constant(const Inst *inst, Op op) {
    return inst->op == op && (is_finite_constant(inst->args[0]) || is_finite_constant(inst->args[1]));
}

static bool is_finite(const Inst *inst) {
    if (is_bounded_by_constant(inst, OP_FMIN) || is_bounded_by_constant(inst, OP_FMAX))
        return is_bounded_by_constant(inst->args[inst->args[0]->op == OP_CONST],
                                      inst->op == OP_FMIN ? OP_FMAX : OP_FMIN);
    return is_finite_constant(inst) || inst->op == OP_S_TO_F || inst->op == OP_U_TO_F;
}

static bool is_never_nan(const Inst *inst) {
    if (is_bounded_by_constant(inst, OP_FMIN) || is_bounded_by_constant(inst, OP_FMAX)) return true;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!is_finite(inst->args[i])) return false;
    return inst->flags & IR_ROUNDS;
}

static bool survives_the_fix(const Inst *inst) {
    return inst->op == OP_CONST ? inst->imm == GPU_NAN || (inst->imm & INT32_MAX) <= INFINITE : is_never_nan(inst);
}

/* Starts from every choice that a float result reaches, and drops those that also take other values. */
static bool *find_raw(Func *fn) {
    bool *raw = IR_INST_TABLE(fn, bool);
    IR_FOR_EACH(inst, fn)
        raw[inst->id] =
            inst->type == TY_B32 && inst->flags & IR_MAKES_NAN && !(inst->flags & IR_ANY_NAN) && !is_never_nan(inst);
    for (int dropping = 0; dropping < 2; dropping++)
        for (bool changed = true; changed;) {
            changed = false;
            IR_FOR_EACH(inst, fn)
                for (uint32_t i = first_choice(inst);
                     is_choice(inst) && raw[inst->id] == dropping && i < inst->arg_count; i++) {
                    const Inst *value = inst->args[i];
                    if (dropping ? raw[value->id] || survives_the_fix(value) : !raw[value->id]) continue;
                    raw[inst->id] = !dropping;
                    changed = true;
                }
        }
    return raw;
}

static bool sees_bits(const Inst *user, const bool *raw, const bool *seen) {
    if (is_choice(user)) return seen[user->id] && !raw[user->id];
    return !(user->flags & IR_FLOAT) || user->op == OP_FCONVERT;
}

static bool *find_seen(Func *fn, const bool *raw) {
    bool *seen = IR_INST_TABLE(fn, bool);
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t index = fn->blocks.count; index-- > 0;)
            for (const Inst *user = fn->blocks.items[index]->last; user; user = user->previous)
                for (uint32_t i = 0; sees_bits(user, raw, seen) && i < user->arg_count; i++) {
                    changed |= !seen[user->args[i]->id];
                    seen[user->args[i]->id] = true;
                }
    }
    return seen;
}

void ir_canonicalize_nans(Func *fn) {
    uint32_t original_limit = fn->inst_limit;
    const bool *raw = find_raw(fn), *seen = find_seen(fn, raw);
    IR_FOR_EACH(user, fn) {
        if (user->id >= original_limit || !sees_bits(user, raw, seen)) continue;
        for (uint32_t i = 0; i < user->arg_count; i++) {
            Inst *value = user->args[i];
            if (!raw[value->id]) continue;
            Builder b = ir_before(fn, user->op == OP_PHI ? user->block->predecessors.items[i]->last : user);
            Inst *is_nan = ir_fcmp(&b, RELATION_UNORDERED, value, value);
            user->args[i] = ir_ternary(&b, OP_SELECT, is_nan, ir_const(&b, TY_B32, GPU_NAN), value);
        }
    }
}
