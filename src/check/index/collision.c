/* Works out why two threads have one index, when the launch's stores as a whole show no known slip. */
#include "check/index/given.h"
#include "check/index/indexing.h"

static bool diagnose_short_rows(Finding *finding, const Suspect *suspect, Coordinates upper, Coordinates lower) {
    uint64_t length = given_row_length(suspect, lower.y, lower.x);
    if (!length || upper.y >= lower.y || upper.y * length + upper.x != lower.y * length + lower.x) return false;
    finding_note(finding, "rows were stepped by %s elements, so x = %s lands in a later row", COUNT(length),
                 COUNT(upper.x));
    bool is_width = suits_blocks(length, suspect->grid->threads.x, suspect->grid->blocks.x);
    finding->help = is_width ? GUARD_HELP : "step from row to row by the width, not the height, and keep x below it";
    finding->example = GUARD_EXAMPLE "\n... data[y * width + x] ...";
    return true;
}

static bool diagnose_unused_y(Finding *finding, const Suspect *suspect, Coordinates first, Coordinates second) {
    if (first.x != second.x || first.y == second.y || !is_element(suspect, first.x)) return false;
    finding_note(finding, "the two threads differ only in y, and the index is their x");
    if (suspect->allocation->pitch) {
        finding->help = finding_format(finding,
                                       "if y is meant to choose the row, check that the kernel gets the pitch, %s, and "
                                       "not 0; if the rows are meant to update one element, use an atomic",
                                       COUNT(suspect->allocation->pitch));
        return true;
    }
    finding->help = "if each x needs one thread, launch a single row of threads; if the rows are meant to update one "
                    "element, use an atomic";
    finding->example = "atomicAdd(&total[x], value);  // in place of total[x] += value";
    return true;
}

static bool diagnose_block_results(Finding *finding, const Suspect *suspect, const Witness *other) {
    Dim3 block = suspect->sample->witness.block;
    if (block.x != other->block.x || block.y == other->block.y ||
        suspect->allocation->size != dim3_volume(suspect->grid->blocks) * suspect->size ||
        !is_element(suspect, block.x))
        return false;
    finding_note(finding, "the index is `blockIdx.x`, although there is an element for every block of the grid");
    finding->help = "number the blocks through both of the grid's dimensions";
    finding->example = "int block = blockIdx.y * gridDim.x + blockIdx.x;";
    return true;
}

static bool diagnose_no_block(Finding *finding, const Suspect *suspect, const Witness *other) {
    const Grid *grid = suspect->grid;
    const Witness *own = &suspect->sample->witness;
    uint64_t elements = suspect->allocation->size / suspect->size, threads = (uint64_t)grid->blocks.x * grid->threads.x;
    if (!is_element(suspect, own->thread.x) || own->thread.x != other->thread.x || own->block.x == other->block.x ||
        grid->threads.x == 1 || elements + grid->threads.x <= threads)
        return false;
    finding_note(
        finding,
        "in both threads the index is `threadIdx.x`, although there is an element for every thread of the grid");
    finding->help = "if each thread is meant to have its own element, add its block's offset; if not, use an atomic";
    finding->example = "int i = blockIdx.x * blockDim.x + threadIdx.x;";
    return true;
}

/* The element is the later thread's own, and the earlier one has the same place in a block just before it. */
static bool diagnose_block_stride(Finding *finding, const Suspect *suspect, Coordinates earlier, Coordinates later) {
    const Grid *grid = suspect->grid;
    bool is_own = later.y ? given_row_length(suspect, later.y, later.x) != 0 : is_element(suspect, later.x);
    bool is_beside = later.y == earlier.y && later.x > earlier.x && (later.x - earlier.x) % grid->threads.x == 0;
    bool is_below = later.x == earlier.x && later.y > earlier.y && (later.y - earlier.y) % grid->threads.y == 0;
    if (!is_own || !((is_beside && grid->threads.x > 1) || (is_below && grid->threads.y > 1))) return false;
    finding_note(finding, "it is one thread's own element, and a whole number of blocks on from the other's");
    finding->help = "a loop that starts at the thread's place in the grid must step by the grid, not by the block";
    finding->example = "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)";
    return true;
}

static bool diagnose_unused_z(Finding *finding, Coordinates first, Coordinates second) {
    if (first.x != second.x || first.y != second.y) return false;
    finding_note(finding, "the two threads differ only in z");
    finding->help = "if each z has its own slice, add that to the index; if the slices are meant to update one "
                    "element, use an atomic";
    finding->example = VOLUME_EXAMPLE;
    return true;
}

static bool diagnose_channels(Finding *finding, const Suspect *suspect, Coordinates first, Coordinates second) {
    Sides sides = given_sides(suspect->grid);
    uint64_t plane = sides.width * sides.height * suspect->size, index = suspect->offset / suspect->size;
    uint64_t channels = plane && suspect->allocation->size % plane == 0 ? suspect->allocation->size / plane : 0;
    if (channels > MOST_FIELDS || index - first.y * sides.width - first.x >= channels ||
        index - second.y * sides.width - second.x >= channels)
        return false;
    finding_note(finding, "there are %s values for each pixel, but neighbouring threads start only one apart",
                 COUNT(channels));
    finding->help = "multiply the pixel's index by the number of channels, and then add the channel";
    finding->example = CHANNEL_EXAMPLE;
    return true;
}

/* The element is one thread's own, and the other is its image. */
static bool diagnose_image(Finding *finding, const Suspect *suspect, Coordinates own, Coordinates other) {
    const Allocation *allocation = suspect->allocation;
    Sides sides = given_sides(suspect->grid);
    if (!grid_has_rows(suspect->grid) && allocation->size % suspect->size == 0)
        sides = (Sides){allocation->size / suspect->size, 1};
    uint64_t step = allocation->pitch ? allocation->pitch : sides.width * suspect->size;
    bool is_transposed = own.x == other.y && own.y == other.x;
    bool is_mirrored = (own.x == other.x || own.x + other.x + 1 == sides.width) &&
                       (own.y == other.y || own.y + other.y + 1 == sides.height);
    if ((!is_transposed && !is_mirrored) || suspect->offset != own.y * step + own.x * suspect->size) return false;
    finding_note(finding, "the two threads are each other's %s, so both work on the same pair of elements",
                 is_transposed ? "transpose" : "mirror image");
    finding->help = "write to a separate buffer, or let just one thread of each pair swap both elements";
    finding->example = is_transposed      ? "if (x <= y) return;"
                       : own.x == other.x ? "if (y >= height / 2) return;"
                                          : "if (x >= width / 2) return;";
    return true;
}

bool diagnose_swap(Finding *finding, const Suspect *suspect, const Witness *other) {
    Coordinates first = suspect->at, second = coordinates_of(suspect->grid, other);
    return first.z == second.z &&
           (diagnose_image(finding, suspect, first, second) || diagnose_image(finding, suspect, second, first));
}

bool diagnose_collision(Finding *finding, const Suspect *suspect, const Witness *other) {
    Coordinates first = suspect->at, second = coordinates_of(suspect->grid, other);
    if (diagnose_unused_z(finding, first, second) || diagnose_block_results(finding, suspect, other) ||
        diagnose_unused_y(finding, suspect, first, second))
        return true;
    return !suspect->allocation->pitch &&
           (diagnose_short_rows(finding, suspect, first, second) ||
            diagnose_short_rows(finding, suspect, second, first) ||
            diagnose_channels(finding, suspect, first, second) || diagnose_no_block(finding, suspect, other) ||
            diagnose_block_stride(finding, suspect, first, second) ||
            diagnose_block_stride(finding, suspect, second, first));
}
