/* Makes the counter uniform in a loop such as `for (k = thread; k < n; k++)`, as triangular matrices and pairs of
 * particles have. The warp counts from its first lane's start, and each lane waits until the count reaches its own. */
#pragma once

#include "ir/groups.h"

/* For groups that have begun. Ends them, unless it returns false. */
bool align_counters(const Shapes *shapes, Groups *groups);
