/* Kernels that cannot start, or are left waiting. A stream held up by a callback stands for a full device. */
#include "base/util.h"
#include "gpu/engine/context.h"
#include "gpu/engine/relay.h"
#include "gpu/library/status.h"

#include <semaphore.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { WIDTH = 5, PITCH = 16, ROWS = 1000, SIZE = PITCH * ROWS, SHORT_NS = 1000000 };

static Context *context;
static char *host;
static CUdeviceptr device;
static sem_t released;

static int set_up(void **state) {
    (void)state;
    heddle_set_route(HEDDLE_ROUTE_KERNEL);
    assert_int_equal(heddle_prepare(), 0);
    context = context_current();
    host = aligned_alloc(4096, align_up(SIZE, 4096));
    assert_true(DRIVER_OK(cuMemHostRegister_v2, host, SIZE, CU_MEMHOSTREGISTER_DEVICEMAP));
    assert_true(DRIVER_OK(cuMemAlloc_v2, &device, SIZE));
    assert_true(DRIVER_OK(cuMemsetD2D8Async, device, SIZE, 'd', SIZE, 1, NULL) && DRIVER_OK(cuStreamSynchronize, NULL));
    return sem_init(&released, 0, 0);
}

static bool download(Lane *lane, bool through_ring) {
    Copy copy = {{.address = (uintptr_t)host, .pitch = PITCH}, {.address = device, .pitch = PITCH}, {WIDTH, ROWS, 1}};
    copy = copy_simplify(&copy);
    memset(host, 'h', SIZE);
    if (!through_ring)
        return lane_launch(lane, kernels_plan_copy(&context->kernels, &copy, FLOW_DOWNLOAD)) && lane_finish(lane);
    Ring *ring = staging_acquire(context->id, 0);
    bool done = relay_run(&copy, FLOW_DOWNLOAD, 2, &context->kernels, lane, ring);
    staging_release(ring);
    return done;
}

static void assert_serves_again(Lane *lane, bool through_ring) {
    assert_true(DRIVER_OK(cuStreamSynchronize, lane->stream) && lane_acquire(lane, SIMULATED_PATIENCE_NS));
    assert_true(download(lane, through_ring));
    assert_memory_equal(host + SIZE - PITCH, "dddddhhh", 8);
    lane_release(lane);
}

static void hold(void *unused) {
    (void)unused;
    while (sem_wait(&released) != 0) {
    }
}

static void a_launch_that_cannot_start_never_runs(void **state) {
    (void)state;
    __typeof__(cuLaunchHostFunc) *launch_callback = driver_symbol("cuLaunchHostFunc");
    for (int through_ring = 0; through_ring <= 1; through_ring++) {
        Lane *lane = context_acquire_lane(context, SHORT_NS);
        assert_int_equal(launch_callback(lane->stream, hold, NULL), CUDA_SUCCESS);
        assert_false(download(lane, through_ring));
        lane_release(lane);
        assert_false(lane_acquire(lane, SHORT_NS));

        sem_post(&released);
        assert_true(DRIVER_OK(cuStreamSynchronize, lane->stream));
        assert_null(memchr(host, 'd', SIZE));
        assert_serves_again(lane, through_ring);
    }
}

static void a_relay_gives_up_on_a_silent_host(void **state) {
    (void)state;
    Lane *lane = context_acquire_lane(context, SIMULATED_PATIENCE_NS);
    Ring *ring = staging_acquire(context->id, 0);
    Copy copy = {{.address = device}, {.address = ring->on_device}, {SIZE, 1, 1}};
    Segments one = {SIZE, 1, 1, 1, 1, SIZE, ring->on_device + RING_DATA_BYTES, ring->turns_taken, SHORT_NS};
    assert_true(lane_launch(lane, kernels_plan_relay(&context->kernels, &copy, FLOW_UPLOAD, one)));
    assert_false(lane_finish(lane));
    staging_release(ring);
    lane_release(lane);
    assert_serves_again(lane, true);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_launch_that_cannot_start_never_runs),
                                       cmocka_unit_test(a_relay_gives_up_on_a_silent_host)};
    return cmocka_run_group_tests(tests, set_up, NULL);
}
