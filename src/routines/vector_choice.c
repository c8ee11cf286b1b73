/* Picks, as the library loads, which build of the routines in vectorized/ runs. */
#include "routines/vector_choice.h"

#include "base/vector_unit.h"

bool routines_use_avx512;

__attribute__((constructor)) static void choose_vector_unit(void) { routines_use_avx512 = vector_unit_is_avx512(); }
