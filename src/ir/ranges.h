/* The least and greatest values that an integer may have, read as signed. */
#pragma once

#include "ir/ir.h"

/* As far as ir_simplify has found. */
Range range_of(const Inst *inst);
/* Works out Inst.range from that of the operands, and adds what it shows to Inst.known_zeros. */
void range_update(Inst *inst);
/* The greatest value, read as unsigned. */
uint64_t range_largest(const Inst *inst);
/* False if the operands' ranges leave the comparison open. */
bool range_decides(const Inst *comparison, bool *outcome);
