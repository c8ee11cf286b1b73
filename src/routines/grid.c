/* What a kernel may ask about its launch. */
#include "exec/warp.h"
#include "routines/device_state.h"
#include "routines/lane_loops.h"

/* %gridid */
ROUTINE(grid_number) {
    const DeviceState *state = warp_grid(warp)->device;
    EVERY_LANE(lane) out->u64[lane] = state->run;
}
