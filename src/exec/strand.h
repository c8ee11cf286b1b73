/* Suspending, splitting and resuming strands. See state.h for the rules. */
#pragma once

#include "exec/state.h"

/* Ends the ring if the block is still in it. Warps before `running` are taken to be at the barrier. */
void strands_leave_ring(Warp *running);

/* On the warp's stack. */

/* The running strand's record. */
Strand *strand_current(Warp *warp);
/* Returns when the scheduler finds the strand ready again. */
void strand_suspend(Warp *warp, StrandState state, const Site *site);
/* Makes `lanes` a strand of their own, unless they are one already. If it splits, this returns twice, like fork: true
 * in the strand that has `lanes`, and false in the one with the rest. */
bool strand_isolate(Warp *warp, WideMask lanes);

/* On the scheduler's stack: runs the strand until it suspends or ends. */
void strand_resume(Warp *warp, Strand *strand);
/* Does the bookkeeping for a strand that has just come back. strand_resume calls it. */
void strand_put_aside(Warp *warp);
