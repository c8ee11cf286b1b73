/* Which vector instructions kernels and their routines use. */
#pragma once

#include <stdbool.h>

/* Whether the processor has AVX-512, unless HEDDLE_VECTOR_UNIT=avx2 hides it. */
bool vector_unit_is_avx512(void);
