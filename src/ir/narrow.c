/* Does 32-bit arithmetic on small numbers, such as pixels, in 16 bits: half as many registers hold a warp of them.
 *
 * Ranges run forwards from narrow loads. Operations that fit and feed each other form a cluster, which is narrowed
 * unless widening its results again would cost more than it saves. */
#include "ir/build.h"
#include "ir/fold.h"
#include "ir/passes.h"

/* In operations saved. */
enum { WIDENING_COST = 3 };

typedef struct {
    int64_t least, greatest;
} Range;

typedef struct {
    Range range;
    uint32_t cluster; /* an Inst.id, as in union-find; 0 if the instruction cannot be narrowed */
    int gain;         /* of the cluster that it leads */
    bool widened;
} Facts;

static Range spanning(int64_t a, int64_t b, int64_t c, int64_t d) {
    return (Range){MIN(MIN(a, b), MIN(c, d)), MAX(MAX(a, b), MAX(c, d))};
}

static bool fits(Range range) { return range.least >= INT16_MIN && range.greatest <= INT16_MAX; }

static bool is_widening(const Inst *inst) {
    return (inst->op == OP_ZEXT || inst->op == OP_SEXT) && inst->args[0]->type < TY_B32;
}

/* False if 16 bits cannot do the operation, whatever its operands. */
static bool range_of_operation(const Inst *inst, const Facts *facts, Range *range) {
    if (inst->arg_count == 0 || inst->op == OP_PHI) return false;
    const Inst *second = inst->args[inst->arg_count > 1];
    Range x = facts[inst->args[0]->id].range, y = facts[second->id].range,
          z = facts[inst->args[inst->arg_count - 1]->id].range;
    switch (inst->op) {
    case OP_ADD: *range = (Range){x.least + y.least, x.greatest + y.greatest}; return true;
    case OP_SUB: *range = (Range){x.least - y.greatest, x.greatest - y.least}; return true;
    case OP_MUL:
        *range = spanning(x.least * y.least, x.least * y.greatest, x.greatest * y.least, x.greatest * y.greatest);
        return true;
    case OP_ABS: *range = (Range){0, MAX(-x.least, x.greatest)}; return true;
    case OP_MIN_U:
    case OP_MIN_S: *range = (Range){MIN(x.least, y.least), MIN(x.greatest, y.greatest)}; break;
    case OP_MAX_U:
    case OP_MAX_S: *range = (Range){MAX(x.least, y.least), MAX(x.greatest, y.greatest)}; break;
    case OP_SELECT: *range = spanning(y.least, y.greatest, z.least, z.greatest); return true;
    case OP_SHR_U:
    case OP_SHR_S:
        if (second->op != OP_CONST || second->imm >= 16) return false;
        *range = (Range){x.least >> second->imm, x.greatest >> second->imm};
        break;
    case OP_AND:
    case OP_OR:
    case OP_XOR: *range = (Range){0, (int64_t)maybe_ones(inst)}; return true;
    default: return false;
    }
    return (inst->op != OP_MIN_U && inst->op != OP_MAX_U && inst->op != OP_SHR_U) || (x.least >= 0 && y.least >= 0);
}

static bool is_comparison(const Inst *inst) {
    return inst->op >= OP_EQ && inst->op <= OP_LE_U && inst->args[0]->type == TY_B32;
}

/* Fills in the range, and returns whether the instruction can be narrowed. */
static bool study(const Inst *inst, Facts *facts) {
    Range *range = &facts[inst->id].range, exact;
    *range = maybe_ones(inst) <= INT32_MAX ? (Range){0, (int64_t)maybe_ones(inst)} : (Range){INT32_MIN, INT32_MAX};
    if (inst->op == OP_CONST) range->least = range->greatest = sign_extend(inst->imm, inst->type);
    if (inst->op == OP_SEXT && is_widening(inst)) {
        int64_t half = INT64_C(1) << (type_bits(inst->args[0]->type) - 1);
        *range = (Range){MAX(range->least, -half), MIN(range->greatest, half - 1)};
    }
    if (inst->type == TY_B32 && range_of_operation(inst, facts, &exact) && exact.least >= INT32_MIN &&
        exact.greatest <= INT32_MAX)
        *range = (Range){MAX(range->least, exact.least), MIN(range->greatest, exact.greatest)};
    else if (!is_comparison(inst))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (!fits(facts[inst->args[i]->id].range)) return false;
    return fits(*range);
}

static uint32_t leader(Facts *facts, uint32_t id) {
    while (facts[id].cluster != id) id = facts[id].cluster = facts[facts[id].cluster].cluster;
    return id;
}

static void join_cluster(const Inst *inst, const Shapes *shapes, Facts *facts) {
    Facts *own = &facts[inst->id];
    own->cluster = inst->id;
    own->gain = 1;
    for (uint32_t i = 0; i < inst->arg_count; i++) {
        const Inst *arg = inst->args[i];
        if (arg->type != TY_B32 || shape_is_uniform(shape_of(shapes, arg))) continue;
        if (!facts[arg->id].cluster) {
            own->gain += is_widening(arg) ? 1 : -WIDENING_COST;
        } else if (leader(facts, arg->id) != inst->id) {
            own->gain += facts[leader(facts, arg->id)].gain;
            facts[leader(facts, arg->id)].cluster = inst->id;
        }
    }
}

static void charge_wide_uses(const Func *fn, Facts *facts) {
    IR_FOR_EACH(user, fn)
        for (uint32_t i = 0; !facts[user->id].cluster && user->op != OP_TRUNC && i < user->arg_count; i++) {
            const Inst *arg = user->args[i];
            if (arg->type != TY_B32 || !facts[arg->id].cluster || facts[arg->id].widened) continue;
            facts[arg->id].widened = true;
            facts[leader(facts, arg->id)].gain -= WIDENING_COST;
        }
}

/* ir_simplify removes the conversions between neighbours. */
static void narrow(Func *fn, Inst *inst, bool is_signed) {
    Builder b = ir_before(fn, inst);
    bool shifts = inst->op == OP_SHR_U || inst->op == OP_SHR_S;
    for (uint32_t i = 0; i < inst->arg_count - shifts; i++)
        if (inst->args[i]->type == TY_B32) inst->args[i] = ir_convert(&b, OP_TRUNC, TY_B16, inst->args[i]);
    if (inst->type == TY_PRED) return;
    Inst *small = ir_emit(&b, inst->op, TY_B16, inst->arg_count, inst->args);
    ir_replace(inst, ir_resize(&b, TY_B32, small, is_signed));
}

void ir_narrow_integers(Func *fn, const Shapes *shapes) {
    uint32_t original_limit = fn->inst_limit;
    Facts *facts = IR_INST_TABLE(fn, Facts);
    IR_FOR_EACH(inst, fn) {
        bool has_value = inst->type != TY_VOID && inst->type != TY_TUPLE;
        if (has_value && study(inst, facts) && inst->id && shape_of(shapes, inst).kind == SHAPE_VARYING)
            join_cluster(inst, shapes, facts);
    }
    charge_wide_uses(fn, facts);
    IR_FOR_EACH(inst, fn)
        if (inst->id < original_limit && facts[inst->id].cluster && facts[leader(facts, inst->id)].gain > 0)
            narrow(fn, inst, facts[inst->id].range.least < 0);
    ir_apply_replacements(fn);
}
