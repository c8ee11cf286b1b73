/* cp.async. The copy is over at once, which is one of the schedules that a correct program must allow. */
#include "ptx/translator.h"

enum { MAX_WORDS = 4 };

/* With no `from`, stores zeros. */
static void copy_words(Translator *t, Place to, const Place *from, unsigned size) {
    Inst *values[MAX_WORDS];
    for (unsigned i = 0; !from && i < size / 4; i++) values[i] = word(t, 0);
    if (from) ir_load(&t->b, weak_access(*from, TY_B32, size / 4), from->address, values);
    ir_store(&t->b, weak_access(to, TY_B32, size / 4), to.address, values);
}

static void copy_bytes(Translator *t, Place to, Place from, Inst *count) {
    uint32_t index = ir_variable(t->b.fn, TY_B32);
    ir_set(&t->b, index, word(t, 0));
    Block *head = ir_block(t->b.fn);
    continue_at(t, head);
    Inst *offset = ir_get(&t->b, index);
    Block *done = begin_if(t, binary(t, OP_LT_U, offset, count));
    place_store(t, to, offset, place_load(t, from, offset, TY_B8));
    ir_set(&t->b, index, binary_imm(t, OP_ADD, offset, 1));
    ir_jump(&t->b, head);
    t->b.block = done;
}

/* NULL if the whole copy comes from the source. */
static Inst *source_size(Translator *t, unsigned size) {
    if (operand_count(t) < 4U + has(t, "L2::cache_hint")) return NULL;
    const Operand *operand = operand_at(t, 3);
    if (operand->kind == OPERAND_CONSTANT && operand_integer(t, operand) == size) return NULL;
    if (operand->kind != OPERAND_REGISTER || operand->reg.type->kind != KIND_PRED) return source_bits(t, 3, TY_B32);
    return choose(t, source_bits(t, 3, TY_PRED), word(t, 0), word(t, size));
}

void translate_copy(Translator *t) {
    uint64_t size = operand_integer(t, operand_at(t, 2));
    if (size != 4 && size != 8 && size != 16) REFUSE(t, "cp.async copies 4, 8 or 16 bytes");
    Place to = place_in(t, operand_at(t, 0), SPACE_SHARED), from = place_in(t, operand_at(t, 1), SPACE_GLOBAL);
    Inst *available = source_size(t, (unsigned)size);
    if (!available) {
        copy_words(t, to, &from, (unsigned)size);
        return;
    }
    Block *whole = begin_if(t, binary_imm(t, OP_LT_U, available, size)), *done = ir_block(t->b.fn);
    copy_words(t, to, NULL, (unsigned)size);
    copy_bytes(t, to, from, available);
    ir_jump(&t->b, done);
    t->b.block = whole;
    copy_words(t, to, &from, (unsigned)size);
    continue_at(t, done);
}
