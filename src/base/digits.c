/* Commas are put in by hand, since the program's locale is not heddle's to set. */
#include "base/digits.h"

#include <inttypes.h>

const char *grouped_digits(Arena *arena, uint64_t number) {
    if (number < 1000) return arena_format(arena, "%" PRIu64, number);
    return arena_format(arena, "%s,%03" PRIu64, grouped_digits(arena, number / 1000), number % 1000);
}
