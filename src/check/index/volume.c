/* A grid of three dimensions that leaves its volume, by a missing guard or through a neighbour. */
#include "check/index/given.h"
#include "check/index/indexing.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    int64_t width, height, depth; /* in elements; 0 if they are not known */
    int64_t row;                  /* in bytes */
} Volume;

static Volume volume_of(const Grid *grid, const Allocation *allocation, uint64_t size) {
    if (allocation->pitch)
        return (Volume){(int64_t)(allocation->width / size), (int64_t)allocation->height, (int64_t)allocation->depth,
                        (int64_t)allocation->pitch};
    FOR_EACH_GIVEN(width, grid) {
        if (!suits_blocks(width, grid->threads.x, grid->blocks.x)) continue;
        FOR_EACH_GIVEN(height, grid) {
            uint64_t slice = size * width * height;
            if (suits_blocks(height, grid->threads.y, grid->blocks.y) && allocation->size % slice == 0 &&
                (allocation->size == slice || suits_blocks(allocation->size / slice, grid->threads.z, grid->blocks.z)))
                return (Volume){width, height, (int64_t)(allocation->size / slice), (int64_t)(size * width)};
        }
    }
    return (Volume){0};
}

bool diagnose_volume(Finding *finding, const Suspect *suspect) {
    Volume volume =
        grid_has_slices(suspect->grid) ? volume_of(suspect->grid, suspect->allocation, suspect->size) : (Volume){0};
    if (!volume.depth || !volume.height) return false;
    Coordinates at = suspect->at;
    int64_t x = (int64_t)at.x, y = (int64_t)at.y, z = (int64_t)at.z, size = (int64_t)suspect->size;
    int64_t distance = (int64_t)suspect->offset - (z * volume.height + y) * volume.row - x * size;
    int64_t back = take_steps(&distance, volume.height * volume.row), down = take_steps(&distance, volume.row);
    int64_t across = take_steps(&distance, size);
    bool is_inside = x < volume.width && y < volume.height && z < volume.depth;
    if (distance || llabs(back) + llabs(down) + llabs(across) > MAX_HALO) return false;

    const char *neighbour =
        finding_format(finding, ", and that is its neighbour at (%" PRId64 ", %" PRId64 ", %" PRId64 ")", x + across,
                       y + down, z + back);
    finding_note(finding, "the thread is at x = %s, y = %s, z = %s in a volume of %s x %s x %s%s", COUNT(at.x),
                 COUNT(at.y), COUNT(at.z), COUNT((uint64_t)volume.width), COUNT((uint64_t)volume.height),
                 COUNT((uint64_t)volume.depth), is_inside ? neighbour : "");
    finding->help = is_inside
                        ? "the six faces have no neighbours beyond them: skip them all, or clamp the coordinates"
                        : "the grid is rounded up, so a guard must stop each thread whose x, y or z is too large; "
                          "the sides themselves are outside";
    finding->example = is_inside ? "int below = max(z - 1, 0), above = min(z + 1, depth - 1);"
                                 : "if (x >= width || y >= height || z >= depth) return;";
    if (volume.depth == 1 && z > 0) {
        finding->help = "there is room for only one slice: multiply the allocation's size by the depth";
        finding->example = NULL;
    }
    return true;
}
