/* What can be known of an operation's value at compile time. */
#pragma once

#include "ir/ir.h"

/* The value of a one- or two-operand integer operation on `x` and `y`. False if it is not one that folds. */
bool fold_integer(const Inst *inst, uint64_t x, uint64_t y, uint64_t *result);

static inline uint64_t maybe_ones(const Inst *inst) { return ~inst->known_zeros & type_ones(inst->type); }

/* Works out Inst.known_zeros from that of the operands. */
void fold_known_zeros(Inst *inst);

/* A constant of 32 or 64 bits, read as a float. */
double ir_real(const Inst *constant);
/* A bound on a float, which is infinite if it may be a NaN. */
double largest_magnitude(const Inst *inst);
