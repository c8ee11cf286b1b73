/* Kernels that use an element other than their thread's own: they mirror, scale, unpack, or walk through tiles, planes
 * or a column. A sum is believed only if it gives the address of every lane. */
#include "check/index/given.h"
#include "check/index/indexing.h"

/* An offset is x * across + y * down + start, in bytes. */
typedef struct {
    int64_t across, down, start;
} Plane;

static Coordinates place_of_lane(const Suspect *suspect, unsigned lane) {
    Witness witness = witness_of_lane(suspect->grid, suspect->sample, lane);
    return coordinates_of(suspect->grid, &witness);
}

/* Give or take `slack` bytes, for the fields of an element. */
static bool lies_in(const Suspect *suspect, Plane plane, uint64_t slack) {
    const Sample *sample = suspect->sample;
    FOR_EACH_LANE(lane, sample->lanes) {
        Coordinates at = place_of_lane(suspect, lane);
        int64_t offset = (int64_t)at.x * plane.across + (int64_t)at.y * plane.down + plane.start;
        if (sample->addresses[lane] - suspect->allocation->start - (uint64_t)offset >= slack) return false;
    }
    return sample->lanes;
}

/* Rows of `step` bytes, and elements of `size`. */
typedef struct {
    int64_t width, height, size, step;
} Picture;

static bool diagnose_mirror(Finding *finding, const Suspect *suspect, Picture picture) {
    int64_t size = picture.size, step = picture.step;
    bool flips_rows = lies_in(suspect, (Plane){size, -step, picture.height * step}, (uint64_t)size);
    bool flips_columns = lies_in(suspect, (Plane){-size, step, picture.width * size}, (uint64_t)size);
    bool flips_both =
        lies_in(suspect, (Plane){-size, -step, picture.height * step + picture.width * size}, (uint64_t)size);
    if (!flips_rows && !flips_columns && !flips_both) return false;
    finding_note(finding, "the %s",
                 flips_columns ? "column is `width - x`, which for x = 0 is one past the last"
                               : "row is `height - y`, which for y = 0 is one past the last");
    finding->help = "mirror with `width - 1 - x` and `height - 1 - y`";
    return true;
}

static bool diagnose_factor(Finding *finding, const Suspect *suspect, Picture picture) {
    for (int64_t factor = 2; factor <= MOST_FIELDS; factor++) {
        Plane plane = {factor * picture.size, factor * picture.step, 0};
        if (!lies_in(suspect, plane, (uint64_t)plane.across)) continue;
        finding_note(finding, "the index is %s times the thread's own, but there is room for just %s x %s elements",
                     COUNT((uint64_t)factor), COUNT((uint64_t)picture.width), COUNT((uint64_t)picture.height));
        finding->help = "if that is for channels, give this array as many, or index it without them; if it shrinks "
                        "the image, make the guard for the smaller one";
        return true;
    }
    return false;
}

/* The block's place in the grid is transposed, and the thread's place in the block is not. */
static bool diagnose_transposed_tile(Finding *finding, const Suspect *suspect, Picture picture) {
    const Grid *grid = suspect->grid;
    Dim3 block = suspect->sample->witness.block;
    int64_t shift = ((int64_t)block.x - block.y) * grid->threads.x, step = picture.height * picture.size;
    if (!shift || grid->threads.x != grid->threads.y ||
        !lies_in(suspect, (Plane){picture.size, step, shift * (step - picture.size)}, (uint64_t)picture.size))
        return false;
    finding_note(finding, "that is row %s of the transposed matrix, which has %s",
                 COUNT(suspect->offset / (uint64_t)step), COUNT((uint64_t)picture.width));
    finding->help = "the store of a transposed tile has coordinates of its own, and needs its own guard";
    finding->example = "if (outX < height && outY < width) out[outY * height + outX] = ...";
    return true;
}

/* The array is the one that the grid was made for. */
static bool diagnose_picture(Finding *finding, const Suspect *suspect) {
    const Allocation *allocation = suspect->allocation;
    Sides sides = given_sides(suspect->grid);
    if (!sides.width || allocation->depth > 1 || (allocation->pitch && allocation->height != sides.height))
        return false;
    uint64_t step = allocation->pitch ? allocation->pitch : allocation->size / sides.height;
    uint64_t row = allocation->pitch ? allocation->width : step, size = row / sides.width;
    if (step * sides.height != allocation->size || row % sides.width || size % suspect->size) return false;
    Picture picture = {(int64_t)sides.width, (int64_t)sides.height, (int64_t)size, (int64_t)step};
    return diagnose_mirror(finding, suspect, picture) || diagnose_transposed_tile(finding, suspect, picture) ||
           (size == suspect->size && diagnose_factor(finding, suspect, picture));
}

static bool unpacks_as(const Suspect *suspect, uint64_t divisor, uint64_t modulus, uint64_t length) {
    const Sample *sample = suspect->sample;
    FOR_EACH_LANE(lane, sample->lanes) {
        uint64_t own = place_of_lane(suspect, lane).x, index = own / divisor * length + own % modulus;
        if (sample->addresses[lane] - suspect->allocation->start != index * suspect->size) return false;
    }
    return sample->lanes;
}

static bool diagnose_unpacking(Finding *finding, const Suspect *suspect) {
    uint64_t elements = suspect->allocation->size / suspect->size;
    FOR_EACH_GIVEN(width, suspect->grid) {
        uint64_t height = width > 1 && elements % width == 0 ? elements / width : 0;
        if (height < 2 || height == width || !was_given(suspect->grid, height) ||
            !(unpacks_as(suspect, height, width, width) || unpacks_as(suspect, height, height, width)))
            continue;
        finding_note(finding, "the row is the thread's number divided by %s, but rows have %s elements", COUNT(height),
                     COUNT(width));
        finding->help = "take a flat index apart with the width, in both the quotient and the remainder";
        finding->example = "int y = i / width, x = i % width;";
        return true;
    }
    return false;
}

/* A block that loads one tile after another down its columns, or along its rows, where the last is not whole. */
static bool diagnose_last_tile(Finding *finding, const Suspect *suspect) {
    const Grid *grid = suspect->grid;
    int64_t size = (int64_t)suspect->size;
    FOR_EACH_GIVEN(length, grid) {
        int64_t step = length * size, rows = length > 1 ? (int64_t)suspect->allocation->size / step : 0;
        if (rows * step != (int64_t)suspect->allocation->size || !was_given(grid, (uint64_t)rows)) continue;
        Dim3 block = suspect->sample->witness.block, tile = grid->threads;
        int64_t down = (rows / tile.y - block.y) * tile.y, across = ((int64_t)(length / tile.x) - block.x) * tile.x;
        bool is_low = down > 0 && rows % tile.y && lies_in(suspect, (Plane){size, step, down * step}, (uint64_t)size);
        if (!is_low &&
            !(across > 0 && length % tile.x && lies_in(suspect, (Plane){size, step, across * size}, (uint64_t)size)))
            continue;
        finding_note(finding, "the block is at its last tile of a matrix with %s %s, which is not a multiple of %s",
                     COUNT(is_low ? (uint64_t)rows : length), is_low ? "rows" : "columns",
                     COUNT(is_low ? tile.y : tile.x));
        finding->help = "guard each load of a tile by its own row and column, and fill the rest with zeros";
        finding->example = "tile[ty][tx] = k + ty < rows && x < columns ? b[(k + ty) * columns + x] : 0;";
        return true;
    }
    return false;
}

static bool diagnose_planes(Finding *finding, const Suspect *suspect) {
    Sides sides = given_sides(suspect->grid);
    uint64_t size = suspect->size, step = sides.width * size, plane = step * sides.height,
             end = suspect->allocation->size;
    if (!plane || end % plane || !lies_in(suspect, (Plane){(int64_t)size, (int64_t)step, (int64_t)end}, size))
        return false;
    finding_note(finding, "that is the thread's own element in plane %s, but there is room for %s of %s x %s",
                 COUNT(end / plane), COUNT(end / plane), COUNT(sides.width), COUNT(sides.height));
    finding->help = "allocate every channel, slice or frame that the kernel visits, and count them from 0";
    return true;
}

/* Both the row and the column are moved by numbers that the kernel was given. */
static bool diagnose_window(Finding *finding, const Suspect *suspect) {
    const Grid *grid = suspect->grid;
    const Allocation *allocation = suspect->allocation;
    Coordinates at = suspect->at;
    uint64_t size = suspect->size, offset = suspect->offset;
    FOR_EACH_GIVEN(length, grid) {
        uint64_t step = allocation->pitch ? allocation->pitch : length * size,
                 start = offset - at.y * step - at.x * size;
        if (step <= size || allocation->size % step) continue;
        uint64_t top = start / step, left = start % step / size, rows = allocation->size / step;
        if (!top || top >= rows || !was_given(grid, top) || (left && !was_given(grid, left)) ||
            !lies_in(suspect, (Plane){(int64_t)size, (int64_t)step, (int64_t)start}, size))
            continue;
        finding_note(finding, "the row is `y + %s`, and the thread is at y = %s; there are %s rows", COUNT(top),
                     COUNT(at.y), COUNT(rows));
        finding->help =
            "the window reaches past the bottom of the image: move or shorten it, or guard the shifted coordinates";
        return true;
    }
    return false;
}

static bool diagnose_thread_for_row(Finding *finding, const Suspect *suspect) {
    const Allocation *allocation = suspect->allocation;
    uint64_t x = suspect->at.x, size = suspect->size;
    uint64_t step = x ? allocation->size / x : 0;
    bool is_row = allocation->pitch ? step == allocation->pitch
                                    : step > MOST_FIELDS * size && was_given(suspect->grid, step / size);
    if (!is_row || step * x != allocation->size || !lies_in(suspect, (Plane){(int64_t)step, 0, 0}, size)) return false;
    finding_note(finding, "each thread takes a row of %s bytes, and there are only %s rows", COUNT(step), COUNT(x));
    finding->help =
        "compare the thread's index with the number of rows; for a thread per column, exchange the subscripts";
    finding->example = "if (row >= height) return;";
    return true;
}

bool diagnose_mapping(Finding *finding, const Suspect *suspect) {
    if (!grid_has_rows(suspect->grid))
        return diagnose_thread_for_row(finding, suspect) ||
               (!suspect->allocation->pitch && diagnose_unpacking(finding, suspect));
    return diagnose_picture(finding, suspect) ||
           (!suspect->allocation->pitch &&
            (diagnose_last_tile(finding, suspect) || diagnose_planes(finding, suspect))) ||
           diagnose_window(finding, suspect);
}

/* `y - 1 * width + x` */
bool diagnose_unbracketed_row(Finding *finding, const Suspect *suspect) {
    int64_t size = (int64_t)suspect->size, step = (int64_t)given_sides(suspect->grid).width * size;
    if (!step || !suspect->at.y || !lies_in(suspect, (Plane){size, size, -step}, suspect->size)) return false;
    finding_note(finding, "the index comes to `y - 1 * width + x`");
    finding->help = "multiply the whole row number by the width; a macro needs brackets around each of its arguments";
    finding->example = "#define INDEX(y, x) ((y) * width + (x))";
    return true;
}

/* A loop's counter is not seen, and both slips first leave the array at the same element. */
bool diagnose_column_walk(Finding *finding, const Suspect *suspect) {
    const Grid *grid = suspect->grid;
    const Allocation *allocation = suspect->allocation;
    uint64_t elements = allocation->size / suspect->size;
    if (grid_has_slices(grid) ||
        !lies_in(suspect, (Plane){(int64_t)suspect->size, 0, (int64_t)allocation->size}, suspect->size))
        return false;
    if (allocation->pitch) {
        finding_note(finding, "each thread walks down its column, and there are %s rows",
                     COUNT(allocation_rows(allocation)));
        finding->help = "end the loop over the rows before the height, not the width";
        return true;
    }
    FOR_EACH_GIVEN(width, grid) {
        if (width == elements || !suits_blocks(width, grid->threads.x, grid->blocks.x) || elements % width ||
            !was_given(grid, elements / width))
            continue;
        const char *rows = COUNT(elements / width);
        finding_note(finding, "each thread walks down its column of a matrix with %s rows of %s elements", rows,
                     COUNT(width));
        finding->help = finding_format(
            finding, "step from row to row by %s, the matrix's own width, and stop before row %s", COUNT(width), rows);
        finding->example = "for (int k = 0; k < rows; k++) ... b[k * columns + x] ...";
        return true;
    }
    return false;
}
