/* Work on different streams that uses the same bytes in no fixed order. */
#pragma once

#include "check/state/record.h"
#include "check/state/use.h"

/* Compares the use with the allocation's recent ones, and takes over its footprint. */
void stream_race_add(Record *record, Use use);
