/* Guesses how a varying address will lie across the lanes, from the way it is computed. A wrong guess costs only time.
 */
#pragma once

#include "codegen/emitter.h"

typedef struct {
    bool consecutive; /* often, as a clamped or wrapped index is */
    bool nearby;      /* when it is not consecutive */
} IndexGuess;

IndexGuess guess_index(const Emitter *e, const Inst *access);
