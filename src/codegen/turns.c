/* Lowers `turns` to a loop over the active lanes. Vectors go in and out through arrays, with a place for each lane. */
#include "codegen/lower.h"

static bool reads_array(const Emitter *e, const Inst *inst) {
    return inst->op == OP_FIRST && inst->type != TY_PRED && emit_shape(e, inst->args[0]).kind == SHAPE_VARYING;
}

/* A predicate takes a byte. */
static LLVMTypeRef array_type(const Emitter *e, const Inst *inst, unsigned lanes) {
    return ll_int(e->l, MAX(type_bits(inst->type), 8), lanes);
}

static Val place_in(const Emitter *e, const Inst *inst, Val array, Val lane) {
    unsigned size = LLVMGetIntTypeWidth(array_type(e, inst, 0)) / 8;
    return ll_at_dynamic(e->l, array, ll_op_imm(e->l, LLVMMul, ll_resize(e->l, lane, 64, false), size));
}

static void lower_turn(Emitter *e, const Inst *begin, const Inst *end, const Val *arrays, Val lane) {
    const Llvm *l = e->l;
    for (const Inst *inst = begin->next; inst != end; inst = inst->next)
        if (arrays[inst->id])
            value_define_one(e, inst, ll_load(l, array_type(e, inst, 0), place_in(e, inst, arrays[inst->id], lane)));
        else
            lower_instruction(e, inst);
    for (const Inst *inst = end->next; inst->op == OP_COLLECT; inst = inst->next)
        ll_store(l, place_in(e, inst, arrays[inst->id], lane),
                 ll_resize(l, value_scalar(e, inst->args[0]), MAX(type_bits(inst->type), 8), false));
}

const Inst *lower_turns(Emitter *e, const Inst *begin) {
    const Llvm *l = e->l;
    Val *arrays = IR_INST_TABLE(e->fn, Val), all = e->mask, waiting = ll_alloca(l, mask_type(e));
    const Inst *end = begin, *last;
    for (; end->op != OP_TURNS_END; end = end->next)
        if (reads_array(e, end))
            ll_set(l, arrays[end->id] = ll_alloca(l, array_type(e, end, e->lanes)), value_vector(e, end->args[0]));
    for (last = end; last->next->op == OP_COLLECT; last = last->next)
        arrays[last->next->id] = ll_alloca(l, array_type(e, last->next, e->lanes));
    LLVMBasicBlockRef again = ll_block(l), done = ll_block(l);
    ll_set(l, waiting, all);
    ll_jump(l, again);

    ll_enter(l, again);
    /* Scalar code acts for the first of its lanes. */
    Val lanes = e->mask = ll_get(l, waiting);
    lower_turn(e, begin, end, arrays, ll_trailing_zeros(l, lanes));
    Val rest = ll_op(l, LLVMAnd, lanes, ll_op_imm(l, LLVMSub, lanes, 1));
    ll_set(l, waiting, rest);
    ll_branch(l, ll_cmp_imm(l, LLVMIntNE, rest, 0), ODDS_MOSTLY, again, done);

    ll_enter(l, done);
    e->mask = all;
    for (const Inst *inst = end->next; inst != last->next; inst = inst->next)
        value_define_one(e, inst, ll_resize(l, ll_get(l, arrays[inst->id]), type_bits(inst->type), false));
    return last;
}
