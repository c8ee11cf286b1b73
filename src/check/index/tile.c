/* An array's shape is not known, only its size. So its rows are those that put every lane nearest to its own place. */
#include "check/index/tile.h"

#include "check/index/given.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    const Grid *grid;
    const Sample *sample;
    uint64_t start, elements;
} Tile;

/* Each lane uses [threadIdx.y + down][threadIdx.x + across]. */
typedef struct {
    int64_t columns, down, across;
} Fit;

static Tile tile_of(const Grid *grid, const Region *region, const Sample *sample) {
    return (Tile){grid, sample, region ? region->offset : image_info(grid->image)->dynamic_shared_start,
                  (region ? region->size : grid->dynamic_shared) / sample->size};
}

static int64_t index_at(const Tile *tile, uint64_t address) {
    return (int32_t)(address - tile->start) / (int64_t)tile->sample->size;
}

static bool fits_lanes(const Tile *tile, Fit fit) {
    FOR_EACH_LANE(lane, tile->sample->lanes) {
        Dim3 thread = witness_of_lane(tile->grid, tile->sample, lane).thread;
        if (index_at(tile, tile->sample->addresses[lane]) !=
            (thread.y + fit.down) * fit.columns + thread.x + fit.across)
            return false;
    }
    return true;
}

static int64_t distance_of(const Tile *tile, Fit fit) {
    return (llabs(fit.down) + llabs(fit.across)) * MAX_BLOCK_THREADS + llabs(fit.columns - tile->grid->threads.x);
}

/* Its columns are 0 if there is none. */
static Fit find_fit(const Tile *tile) {
    Dim3 thread = tile->sample->witness.thread;
    int64_t index = index_at(tile, tile->sample->address), elements = (int64_t)tile->elements;
    int64_t reach = tile->grid->threads.y > 1 ? MAX_HALO : 0;
    Fit best = {0};
    for (int64_t columns = reach ? 2 : MAX(elements, 1); columns <= (reach ? elements / 2 : elements); columns++) {
        for (int64_t down = -reach; down <= reach && elements % columns == 0; down++) {
            Fit fit = {columns, down, index - (thread.y + down) * columns - thread.x};
            if (llabs(fit.across) <= MAX_HALO && fits_lanes(tile, fit) &&
                (!best.columns || distance_of(tile, fit) < distance_of(tile, best)))
                best = fit;
        }
    }
    return best;
}

static const char *describe_term(Finding *finding, char axis, int64_t shift) {
    if (!shift) return finding_format(finding, "[threadIdx.%c]", axis);
    return finding_format(finding, "[threadIdx.%c %c %lld]", axis, shift < 0 ? '-' : '+', llabs(shift));
}

static const char *describe_shape(Finding *finding, const Tile *tile, uint64_t rows, uint64_t columns) {
    if (tile->grid->threads.y == 1) return finding_format(finding, "[%" PRIu64 "]", columns);
    return finding_format(finding, "[%" PRIu64 "][%" PRIu64 "]", rows, columns);
}

static bool diagnose_fit(Finding *finding, const Tile *tile, Fit fit) {
    if (!fit.columns) return false;
    Dim3 block = tile->grid->threads;
    uint64_t columns = (uint64_t)fit.columns, rows = tile->elements / columns;
    finding_note(finding, "the index comes to `%s%s` in an array of `%s`, and the block has %s threads",
                 block.y > 1 ? describe_term(finding, 'y', fit.down) : "", describe_term(finding, 'x', fit.across),
                 describe_shape(finding, tile, rows, columns), describe_index(finding, block, block));
    uint64_t halo = (uint64_t)MAX(llabs(fit.down), llabs(fit.across));
    const char *shape = describe_shape(finding, tile, block.y + 2 * halo, block.x + 2 * halo);
    if (!halo)
        finding->help = finding_format(finding, "declare it as `%s`, or launch blocks of the array's own shape", shape);
    else if (columns == block.x && rows == block.y && !is_power_of_two(block.x) && is_power_of_two(block.x - 2 * halo))
        finding->help = "the block's outer threads are there to load the halo: let only the inner ones read neighbours";
    else if (columns >= block.x + 2 * halo && (block.y == 1 || rows >= block.y + 2 * halo))
        finding->help = "the array has room for a halo: add its radius to the thread's own place, once in each index";
    else
        finding->help = finding_format(finding,
                                       "a halo of %s needs room on every side: declare it as `%s`, and keep "
                                       "each thread's own element %s further in",
                                       COUNT(halo), shape, COUNT(halo));
    return true;
}

static bool diagnose_exchange(Finding *finding, const Tile *tile) {
    Dim3 block = tile->grid->threads, thread = tile->sample->witness.thread;
    uint64_t columns = thread.x ? ((uint64_t)index_at(tile, tile->sample->address) - thread.y) / thread.x : 0;
    if (block.y == 1 || columns < block.x || columns * block.y != tile->elements) return false;
    finding_note(finding, "the index comes to `[threadIdx.x][threadIdx.y]` in an array of `%s`",
                 describe_shape(finding, tile, block.y, columns));
    finding->help = "exchange the two subscripts, or the two sizes in the declaration";
    return true;
}

static bool diagnose_grid_index(Finding *finding, const Tile *tile) {
    const Witness *witness = &tile->sample->witness;
    Coordinates at = coordinates_of(tile->grid, witness);
    uint64_t index = (uint64_t)index_at(tile, tile->sample->address), rest = index - at.x;
    uint64_t step = at.y && rest % at.y == 0 ? rest / at.y : 0;
    bool is_own = at.y ? step > 1 && (tile->elements % step == 0 || was_given(tile->grid, step)) : !rest;
    if (!is_own || (!witness->block.x && !witness->block.y)) return false;
    finding_note(finding, "the index is the thread's place in the whole grid, but each block has an array of its own");
    finding->help = "index shared memory with `threadIdx` alone, and only global memory with the block's offset";
    return true;
}

static bool diagnose_dynamic_size(Finding *finding, const Tile *tile) {
    Dim3 block = tile->grid->threads;
    uint64_t threads = dim3_volume(block), given = tile->grid->dynamic_shared, size = tile->sample->size;
    bool is_own = (uint64_t)index_at(tile, tile->sample->address) == dim3_flatten(tile->sample->witness.thread, block);
    if (!is_own || !given) return false;
    const char *meaning = "";
    if (given % threads == 0)
        meaning = finding_format(finding, ", which is %s for each", COUNT(given / threads));
    else if (given == block.x * size)
        meaning = ", which is one row of the block";
    finding_note(finding, "each of the %s threads has an element of %s bytes, but the launch asked for %s bytes%s",
                 COUNT(threads), COUNT(size), COUNT(given), meaning);
    finding->help = finding_format(finding, "give the launch's third argument in bytes, for the whole block: %s",
                                   COUNT(threads * size));
    finding->example = "kernel<<<grid, block, block.x * block.y * sizeof(T)>>>(...);";
    return true;
}

bool diagnose_tile_overrun(Finding *finding, const Grid *grid, const Region *region, const Sample *sample) {
    Tile tile = tile_of(grid, region, sample);
    if (!tile.elements || grid->threads.z > 1) return false;
    return diagnose_grid_index(finding, &tile) ||
           (region ? diagnose_fit(finding, &tile, find_fit(&tile)) || diagnose_exchange(finding, &tile)
                   : diagnose_dynamic_size(finding, &tile));
}

bool diagnose_tile_collision(Finding *finding, const Grid *grid, const Sample *sample, const Witness *other) {
    const Region *region = shared_region_near(image_info(grid->image), sample->address);
    Tile tile = tile_of(grid, region, sample);
    Dim3 first = sample->witness.thread, second = other->thread;
    if (first.y == second.y || grid->threads.z > 1) return false;
    if (first.x == second.x && index_at(&tile, sample->address) == first.x && tile.elements > 1) {
        finding_note(finding, "the two threads differ only in y, and the index is `threadIdx.x`");
        finding->help = "give each row of the block its own elements, or let only one row store";
        finding->example = "int t = threadIdx.y * blockDim.x + threadIdx.x;";
        return true;
    }
    Fit fit = region ? find_fit(&tile) : (Fit){0};
    bool overlaps = ((int64_t)first.y - second.y) * fit.columns == (int64_t)second.x - first.x;
    return overlaps && !fit.down && !fit.across && diagnose_fit(finding, &tile, fit);
}
