/* Results that are only partly computed or downloaded. Either is often meant, so a finding needs the exact signature
 * of a slip, and nothing later that makes up for it. */
#pragma once

#include "check/launch.h"

/* The launch has ended without a fault. */
void partial_launch_ended(const Launch *launch, const Target *target);
/* A copy or fill writes the allocation. */
void partial_written(Record *record);
/* A copy reads it. `dst` is NULL for ordinary host memory. */
void partial_copied(Record *record, const CallStack *stack, const Copy *copy, const Record *dst);
/* Nothing more will happen to it. */
void partial_conclude(const Allocation *allocation);

/* If a grid stopped short of this allocation's end, adds a note and the help. */
bool partial_explain_unwritten(Finding *finding, const Allocation *allocation);
