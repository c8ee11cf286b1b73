/* Recognises the halves of a 64-bit value. */
#pragma once

#include "ir/ir.h"

enum { WORD_BITS = 32 };

/* These three give the value that it was taken from, or NULL. */
static inline Inst *of_low_word(const Inst *word) {
    bool is_half = word->op == OP_TRUNC && word->type == TY_B32 && word->args[0]->type == TY_B64;
    return is_half ? word->args[0] : NULL;
}

static inline Inst *shifted_down_a_word(const Inst *shift) {
    return shift->op == OP_SHR_U && ir_is_const(shift->args[1], WORD_BITS) ? shift->args[0] : NULL;
}

static inline Inst *of_high_word(const Inst *word) {
    return of_low_word(word) ? shifted_down_a_word(of_low_word(word)) : NULL;
}

/* What a 64-bit value puts into the high half, if it is just that. */
static inline Inst *moved_to_high_half(const Inst *value) {
    bool moves = value->op == OP_MUL && value->type == TY_B64 && ir_is_const(value->args[1], UINT64_C(1) << WORD_BITS);
    return moves ? value->args[0] : NULL;
}
