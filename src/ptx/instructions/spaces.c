/* Generic addresses: conversions to and from a state space, and tests of which they are in. */
#include "ptx/translator.h"

static Space required_space(Translator *t) {
    if (named_space(t) == SPACE_GENERIC) REFUSE(t, "`%s` needs a state space", opcode(t)->spelling);
    return named_space(t);
}

void translate_convert_address(Translator *t) {
    Space space = required_space(t);
    if (has(t, "to")) {
        set_result(t, resize(t, space_address_type(space), source(t, 1)));
        return;
    }
    if (opcode_type(t, 0)->bits != 64)
        job_fail(t->job, PTX_UNIMPLEMENTED, t->statement->token, "build for 64-bit addresses",
                 "generic addresses need 64 bits");
    const Operand *operand = operand_at(t, 1);
    Inst *address = operand->kind == OPERAND_SYMBOL ? symbol_address(t, operand, &space)
                                                    : source_bits(t, 1, space_address_type(space));
    set_result(t, ir_to_generic(&t->b, space, address));
}

/* Constant variables lie in global memory, so they are told by their addresses. */
static Inst *is_constant_address(Translator *t, Inst *address) {
    Inst *found = constant(t, TY_PRED, false);
    const PtxModule *module = t->reach->reader.module;
    VEC_FOR_EACH(variable, module->variables)
        if (variable->constant) {
            Inst *offset = binary(t, OP_SUB, address, module_variable_address(t, variable));
            found = binary(t, OP_OR, found, binary_imm(t, OP_LT_U, offset, variable->size));
        }
    return found;
}

static Inst *in_window(Translator *t, Inst *address, Space space) {
    return binary_imm(t, OP_EQ, binary_imm(t, OP_SHR_U, address, 32), space_window(space) >> 32);
}

void translate_test_space(Translator *t) {
    Space space = required_space(t);
    Inst *address = source_bits(t, 1, TY_B64);
    if (has(t, "const"))
        set_result(t, is_constant_address(t, address));
    else if (space == SPACE_GLOBAL)
        set_result(
            t, invert(t, binary(t, OP_OR, in_window(t, address, SPACE_SHARED), in_window(t, address, SPACE_LOCAL))));
    else
        set_result(t, in_window(t, address, space));
}
