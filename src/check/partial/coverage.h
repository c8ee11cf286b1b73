/* What a launch's stores to one allocation show of how the kernel finds its index. */
#pragma once

#include "check/index/formula.h"
#include "check/launch/launch.h"

/* A launch whose index has a slip, and so misses a good part of the allocation. */
typedef struct {
    Formula formula; /* its slip is FORMULA_RIGHT if there is no such launch */
    LaunchName launch;
    const CallStack *place; /* the store, or the launch if that is at fault */
    uint64_t first_missed;  /* an offset in the allocation */
    unsigned percent_missed;
} Coverage;

/* For an allocation that the launch has written. */
Formula coverage_formula(const Launch *launch, const Target *target);
/* The same, once the launch has ended. */
Coverage coverage_find(const Launch *launch, const Target *target);
