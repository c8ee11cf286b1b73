/* Works out how a kernel made a bad index from its thread's coordinates and its arguments. Each of these adds a note
 * and the help if it recognises the sum. Wrong steps through pitched memory are check/index/stride.h's. */
#pragma once

#include "check/index/stride.h"

/* In overrun.c: tries all that suit an access outside the allocation, and always gives some help. */
void help_with_overrun(Finding *finding, const Suspect *suspect);

/* For an access outside the allocation, on either side. */
bool diagnose_neighbour(Finding *finding, const Suspect *suspect);
/* For an access past its end. */
bool diagnose_index(Finding *finding, const Suspect *suspect);
/* The same, for when nothing explains the index: it only says where that is. */
bool diagnose_row_past_end(Finding *finding, const Suspect *suspect);
/* N if the sample's index is -N, as an `unsigned` holds it; otherwise 0. */
uint64_t wrapped_index(const Suspect *suspect);
/* The length of rows, in elements, that takes `row` and `column` to the sample's address. 0 unless the kernel was given
 * that number, or its grid and the allocation both suit it. */
uint64_t given_row_length(const Suspect *suspect, uint64_t row, uint64_t column);

/* In mapping.c: for an index that is worked out from the thread's own, or that walks down a column. */
bool diagnose_mapping(Finding *finding, const Suspect *suspect);
bool diagnose_unbracketed_row(Finding *finding, const Suspect *suspect);
bool diagnose_column_walk(Finding *finding, const Suspect *suspect);

/* In volume.c: for an access outside the allocation, on either side. */
bool diagnose_volume(Finding *finding, const Suspect *suspect);

/* In collision.c: for two threads that use one element. */
bool diagnose_collision(Finding *finding, const Suspect *suspect, const Witness *other);
/* The same, for two threads that transpose or mirror an array in place. One of them may only read. */
bool diagnose_swap(Finding *finding, const Suspect *suspect, const Witness *other);
