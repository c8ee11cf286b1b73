/* Recognises the sum by which a kernel with one thread for each element finds its index, if that sum has a known slip.
 */
#pragma once

#include "check/state/describe.h"

/* A thread, and the offset in an allocation that it used. */
typedef struct {
    Dim3 block, thread;
    uint64_t offset;
} Visit;

typedef enum {
    FORMULA_RIGHT, /* or not recognised */
    FORMULA_OTHER_BLOCK_SIZE,
    FORMULA_GRID_SIZE,
    FORMULA_UNSCALED_BLOCK,
    FORMULA_NO_BLOCK,
    FORMULA_NO_BLOCKS,
    FORMULA_OTHER_BLOCK,
    FORMULA_OTHER_THREAD,
    FORMULA_BLOCK_FOR_THREAD,
    FORMULA_GUARD_EXCHANGED,
    FORMULA_GRID_EXCHANGED, /* or the sides that the kernel is given, which looks the same */
    FORMULA_COLUMN_IN_BYTES,
    FORMULA_STEP_BY_OTHER_SIDE,
    FORMULA_STEP_BY_GRID,
    FORMULA_STEP_BY_ARGUMENT,
    FORMULA_STEP_WITHOUT_FIELDS,
} FormulaSlip;

typedef struct {
    FormulaSlip slip;
    unsigned axis, other; /* of the grid: the one with the slip, and the one that it was confused with */
    bool steps_slices;
    uint64_t step, right_step, element_size; /* in bytes */
    uint64_t width, height;                  /* that the grid was made for */
} Formula;

/* Threads access `size` bytes at a time. The sum must give every one of the visits, of which the first is
 * the highest if they are a whole launch's. */
Formula formula_find(const Grid *grid, const Allocation *allocation, uint64_t size, const Visit *visits, size_t count);
/* Whether the grid is large enough for formula_find to find anything. */
bool formula_may_apply(const Grid *grid, const Allocation *allocation, uint64_t size);

/* In formula_text.c: a clause that says what was done. Also sets the finding's help. */
const char *formula_describe(Finding *finding, const Formula *formula);
