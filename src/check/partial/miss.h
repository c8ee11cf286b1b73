/* The part of an allocation that launches were meant to write, and did not. */
#pragma once

#include "check/partial/coverage.h"
#include "check/partial/short_grid.h"
#include "check/partial/strips.h"

/* What each of three diagnoses has found. The first that has a slip counts. */
typedef struct {
    Coverage coverage;
    Strips strips;
    ShortGrid grid;
} Miss;

bool miss_exists(const Miss *miss, const Allocation *allocation);
/* Whether it is an end that the strips or the blocks do not reach, and so may be left to the host. */
bool miss_is_remainder(const Miss *miss, const Allocation *allocation);
/* The first run of bytes, or of rows, that the strips or the grid missed. */
Interval miss_remainder(const Miss *miss, const Allocation *allocation);

/* These are for one that exists. */
uint64_t miss_offset(const Miss *miss, const Allocation *allocation);
/* With no download, the host uses the allocation itself. */
void miss_report(const Miss *miss, const Allocation *allocation, const CallStack *download);
/* Adds a note and the help to a finding about its unwritten bytes. */
void miss_note(Finding *finding, const Miss *miss, const Allocation *allocation);
