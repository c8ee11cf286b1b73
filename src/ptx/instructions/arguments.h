/* What the last column of instructions.def may say, besides an IR operation. */
#pragma once

#include "kernel/matrix.h"

typedef enum {
    APPROXIMATE_RCP,
    APPROXIMATE_RSQRT,
    APPROXIMATE_SIN,
    APPROXIMATE_COS,
    APPROXIMATE_LG2,
    APPROXIMATE_EX2,
    APPROXIMATE_TANH,
} Approximation;

typedef enum {
    VIDEO_ADD,
    VIDEO_SUBTRACT,
    VIDEO_DIFFERENCE,
    VIDEO_MIN,
    VIDEO_MAX,
    VIDEO_AVERAGE,
    VIDEO_SHIFT_LEFT,
    VIDEO_SHIFT_RIGHT,
    VIDEO_COMPARE,
} VideoOperation;

/* Added to the operation of addc, subc and madc. */
enum { TAKES_CARRY = 1 << 16 };

typedef enum { FORM_DENSE, FORM_SPARSE, FORM_WMMA } MatrixForm;
