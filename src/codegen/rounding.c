/* Single-precision arithmetic that does not round to nearest. LLVM's constrained intrinsics do not set the mode. */
#include "codegen/lower.h"
#include "ir/fold.h"

#include <math.h>

static Val by_run_time(Emitter *e, Rounding rounding, const Val *terms) {
    return call_builtin(e, "fma_rounded", rounding, terms, 3);
}

/* Math functions add a large constant to round to a whole number. While the sum stays within a factor of two of that
 * constant, a second fma gives the sign of the rounding error exactly, even where it underflows. */
static Val beside_constant(const Llvm *l, Rounding rounding, const Val *terms, bool negative) {
    bool down = rounding == ROUND_DOWN || (rounding == ROUND_ZERO && !negative);
    Val nearest = LL_MATH(l, "llvm.fma", terms[0], terms[1], terms[2]);
    Val error = down ? LL_MATH(l, "llvm.fma", terms[0], terms[1], ll_op(l, LLVMFSub, terms[2], nearest))
                     : LL_MATH(l, "llvm.fma", ll_negate(l, terms[0]), terms[1], ll_op(l, LLVMFSub, nearest, terms[2]));
    Val overshot = ll_op_imm(l, LLVMAShr, ll_as_int(l, error), 31);
    return ll_as_float(l, ll_op(l, down != negative ? LLVMAdd : LLVMSub, ll_as_int(l, nearest), overshot));
}

static Val beside_constant_if_near(Emitter *e, Rounding rounding, const Val *terms, float addend) {
    const Llvm *l = e->l;
    Val size = LL_MATH(l, "llvm.fabs", ll_op(l, LLVMFMul, terms[0], terms[1]));
    If branch =
        ll_if(l, all_active(e, ll_fcmp(l, LLVMRealOLT, size, ll_const_float(LLVMTypeOf(size), fabsf(addend) / 4))),
              ODDS_MOSTLY);
    Val quick = beside_constant(l, rounding, terms, addend < 0);
    ll_else(l, &branch);
    Val general = by_run_time(e, rounding, terms);
    ll_end_if(l, &branch);
    return ll_phi(l, &branch, quick, general);
}

/* Each is an fma. A product adds the zero that leaves the sign of its own zero alone. */
Val lower_directed(Emitter *e, const Inst *inst, Val x, Val y, Val z) {
    const Llvm *l = e->l;
    Rounding rounding = (Rounding)inst->imm;
    Val terms[4] = {x, y, z, ll_i32(l, rounding | NO_EXCEPTIONS)};
    if (inst->op == OP_FMUL) terms[2] = ll_const_float(LLVMTypeOf(x), rounding == ROUND_DOWN ? 0.0 : -0.0);
    if (inst->op == OP_FADD || inst->op == OP_FSUB) {
        terms[1] = ll_const_float(LLVMTypeOf(x), 1);
        terms[2] = inst->op == OP_FSUB ? ll_negate(l, y) : y;
    }
    if (e->kernel->target->avx512) return ll_by_register(l, "llvm.x86.avx512.vfmadd.ps.512", terms, COUNT_OF(terms));
    const Inst *addend = inst->args[inst->arg_count - 1];
    if (inst->op == OP_FMUL || inst->op == OP_FSUB || addend->op != OP_CONST || !isnormal(ir_real(addend)))
        return by_run_time(e, rounding, terms);
    float constant = (float)ir_real(addend);
    double reach = largest_magnitude(inst->args[0]) * (inst->op == OP_FMA ? largest_magnitude(inst->args[1]) : 1);
    return reach < fabsf(constant) / 4 ? beside_constant(l, rounding, terms, constant < 0)
                                       : beside_constant_if_near(e, rounding, terms, constant);
}
