/* Tiles take the two halves of a ring in turn. */
#include "gpu/engine/bounce.h"

#include "base/util.h"
#include "gpu/engine/plain.h"
#include "gpu/engine/tiling.h"

enum { LEAST_TILE = 1 << 20, LARGEST_TILE = RING_DATA_BYTES / 2, TILES_WANTED = 8 };

typedef struct {
    Tiling tiles;
    const Ring *ring;
    CUstream stream;
} Bounce;

/* One of the two copies that take a tile through its half of the ring. */
static Copy leg(const Bounce *bounce, size_t index, bool into_ring) {
    Copy tile = tiling_tile(&bounce->tiles, index);
    Layout half = layout_dense((uintptr_t)bounce->ring->bytes + index % 2 * LARGEST_TILE, tile.extent);
    *(into_ring ? &tile.dst : &tile.src) = half;
    return tile;
}

static void run_leg(const Bounce *bounce, size_t index, bool into_ring) {
    Copy copy = leg(bounce, index, into_ring);
    copy_run(&copy);
}

static bool enqueue_leg(const Bounce *bounce, size_t index, bool into_ring) {
    Copy copy = leg(bounce, index, into_ring);
    return plain_copy(&copy, bounce->stream) == CUDA_SUCCESS;
}

bool bounce_run(const Copy *copy, Flow flow, CUstream stream, const Ring *ring) {
    size_t tile_bytes = MIN(MAX(extent_bytes(copy->extent) / TILES_WANTED, LEAST_TILE), LARGEST_TILE);
    Bounce bounce = {tiling_make(copy, tile_bytes), ring, stream};
    /* In each round, one tile enters the ring while the one before it leaves. */
    for (size_t round = 0; round <= bounce.tiles.count; round++) {
        bool enters = round < bounce.tiles.count, leaves = round > 0, enqueued;
        if (flow == FLOW_UPLOAD) {
            enqueued = !leaves || enqueue_leg(&bounce, round - 1, false);
            if (enters) run_leg(&bounce, round, true);
        } else {
            enqueued = !enters || enqueue_leg(&bounce, round, true);
            if (leaves) run_leg(&bounce, round - 1, false);
        }
        if (!DRIVER_OK(cuStreamSynchronize, stream) || !enqueued) return false;
    }
    return true;
}
