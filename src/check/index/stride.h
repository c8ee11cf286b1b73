/* Works out how a program stepped from row to row, when that was not by the pitch. */
#pragma once

#include "check/index/sample.h"

/* Correct code may round a row up to this. */
enum { VECTOR_BYTES = 16 };

/* A pitched allocation begins (1) or ends (-1). */
void stride_count_allocation(const Allocation *allocation, int change);
/* Of some live allocation. */
bool stride_is_a_pitch(uint64_t step);

/* "rows were stepped by 148 bytes, the width, but the pitch is 512". Elements have `size` bytes, or 1 if unknown. */
const char *describe_step(Finding *finding, const Allocation *allocation, uint64_t step, uint64_t size);

bool has_wrong_step(const Suspect *suspect);
/* If the sample shows a wrong step, adds a note and the help. */
bool diagnose_stride(Finding *finding, const Suspect *suspect);
