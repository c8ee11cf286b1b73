/* Asks the processor, and then the environment. */
#include "base/vector_unit.h"

#include <stdlib.h>
#include <string.h>

bool vector_unit_is_avx512(void) {
#if defined(__x86_64__)
    const char *unit = getenv("HEDDLE_VECTOR_UNIT");
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl") && !(unit && strcmp(unit, "avx2") == 0);
#else
    return false;
#endif
}
