/* Moves, of scalars and vectors. */
#include "ptx/translator.h"

/* Half of a 128-bit register may be listed as two words. */
static const Operand *moved_element(Translator *t, const Operand *vector, unsigned index, unsigned count) {
    if (opcode_type(t, 0)->bits != 64 || vector->kind != OPERAND_LIST || vector->items.count != 2 * count)
        return operand_item(t, vector, index, count);
    Operand *pair = arena_copy(t->job->arena, vector, sizeof *vector);
    pair->items = (OperandList){.items = vector->items.items + 2 * index, .count = 2};
    return pair;
}

void translate_move(Translator *t) {
    unsigned count = vector_length(t);
    if (count == 1) {
        set_result(t, source(t, 1));
        return;
    }
    const Operand *from = operand_at(t, 1);
    Inst *values[4];
    for (unsigned i = 0; i < count; i++)
        values[i] = from->kind == OPERAND_NAME
                        ? resize(t, container(opcode_type(t, 0)), special_register(t, from->token, i))
                        : operand_read(t, moved_element(t, from, i, count), opcode_type(t, 0));
    for (unsigned i = 0; i < count; i++)
        operand_write(t, moved_element(t, operand_at(t, 0), i, count), values[i], false);
}
