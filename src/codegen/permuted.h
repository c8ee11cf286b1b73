/* Moves data for lanes that lie in a fixed pattern, such as a butterfly's, by shuffling whole vectors of memory. */
#pragma once

#include "codegen/moves.h"

/* Each lane's distance in bytes from the first lane of its piece. */
typedef struct {
    int64_t offsets[MAX_LANES];
} Pattern;

bool pattern_is_dense(const Emitter *e, const Inst *inst, const Pattern *pattern);
/* The least and greatest offsets at which the piece's lanes begin. A load may read a register's worth past the end. */
void pattern_range(const Emitter *e, const Pattern *pattern, unsigned piece, int64_t *least, int64_t *greatest);
/* Whether the active lanes do. Fills in the address of each piece's first lane. */
Val follows_pattern(Emitter *e, const LaneAddresses *lanes, const Pattern *pattern, Val *firsts);
/* `pointers` are those of each piece's first lane. */
void move_permuted(Emitter *e, Transfer *transfer, const Pattern *pattern, const Val *pointers);
