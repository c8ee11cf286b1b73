/* Recognises an array that was shared out among launches in equal strips, with the remainder left to none. */
#pragma once

#include "check/launch/launch.h"

typedef struct {
    uint64_t length; /* in bytes */
    uint64_t seen;   /* bit n stands for the strip that starts at n * length */
    uint64_t unit;   /* the bytes of an element or a row, if a division of those gives the length; otherwise 0 */
    uint64_t element_size;
    LaunchName launch;
} Strips;

/* The one strip that the launch has written. Its length is 0 if there is none. */
Strips strip_find(const Launch *launch, const Target *target);
/* Streams finish in any order. */
void strips_add(Strips *strips, Strips strip);
/* Where the remainder starts, once all the strips are there; otherwise 0. */
uint64_t strips_end(const Strips *strips, const Allocation *allocation);
/* "4 launches have 15 rows each, which leaves 3 of 63". Also sets the finding's help. */
const char *strips_describe(Finding *finding, const Strips *strips, const Allocation *allocation);
