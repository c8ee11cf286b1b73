/* The kernel must have been told the array's size, and have written up to the grid's edge and not beyond. The grid must
 * be what that size gives when it is rounded down, or with x and y exchanged. */
#include "check/short_grid.h"

#include "check/kernel_checks.h"

#include <string.h>

/* Stencils and differences make this many elements fewer than they are given. */
enum { BORDER = 2 };
/* Of an element that a thread stores piece by piece. */
enum { MOST_FIELDS = 4 };

typedef struct {
    const Launch *launch;
    const Target *target;
    uint64_t columns, rows, element_size, pitch;
} Array;

static bool was_written(const Array *array, uint64_t column, uint64_t row) {
    return race_was_written(array->launch, array->target, row * array->pitch + column * array->element_size);
}

static bool is_rounded_down(uint64_t length, uint32_t blocks, uint32_t threads) {
    return length / threads == blocks && length % threads > BORDER;
}

static bool is_transposed(const Array *array, Dim3 blocks, Dim3 threads) {
    return (blocks.x == divide_up(array->rows, threads.x) && blocks.y == divide_up(array->columns, threads.y)) ||
           (blocks.x == divide_up(array->rows, threads.y) && blocks.y == divide_up(array->columns, threads.x));
}

static ShortGrid judge(const Array *array) {
    const Grid *grid = array->launch->grid;
    Dim3 blocks = grid->blocks, threads = grid->threads;
    uint64_t across = (uint64_t)blocks.x * threads.x, down = (uint64_t)blocks.y * threads.y;
    bool narrow = across < array->columns;
    if (!narrow && down >= array->rows) return (ShortGrid){0};
    uint64_t length = narrow ? array->columns : array->rows, covered = narrow ? across : down;
    if (!grid_has_argument(grid, length) || grid_has_argument(grid, covered)) return (ShortGrid){0};
    if (!was_written(array, narrow ? across - 1 : 0, narrow ? 0 : down - 1) ||
        was_written(array, narrow ? across : 0, narrow ? 0 : down))
        return (ShortGrid){0};

    ShortGrid found = {GRID_COVERS, array->launch->name, array->columns,
                       array->rows, array->element_size, covered * (narrow ? array->element_size : array->pitch)};
    if (narrow ? is_rounded_down(length, blocks.x, threads.x) : is_rounded_down(length, blocks.y, threads.y))
        found.slip = GRID_ROUNDED_DOWN;
    if (array->rows > 1 && is_transposed(array, blocks, threads)) found.slip = GRID_TRANSPOSED;
    return found;
}

/* The rows of linear memory are as long as one of the arguments says. */
static ShortGrid judge_packed_rows(Array array) {
    const Grid *grid = array.launch->grid;
    uint64_t elements = array.columns;
    for (size_t offset = 0; offset + sizeof(uint32_t) <= grid->param_size; offset += sizeof(uint32_t)) {
        uint32_t columns = 0;
        memcpy(&columns, (const char *)grid->params + offset, sizeof columns);
        if (columns <= 1 || elements % columns || !grid_has_argument(grid, elements / columns)) continue;
        array.columns = columns;
        array.rows = elements / columns;
        array.pitch = columns * array.element_size;
        bool starts_a_row = array.rows > 1 && was_written(&array, 0, 1);
        ShortGrid found = starts_a_row ? judge(&array) : (ShortGrid){0};
        if (found.slip) return found;
    }
    return (ShortGrid){0};
}

ShortGrid short_grid_find(const Launch *launch, const Target *target) {
    const Allocation *allocation = &target->record->allocation;
    const Grid *grid = launch->grid;
    uint64_t width = allocation_width(allocation), sizes = target->store_sizes;
    if (!is_power_of_two(sizes) || allocation->depth > 1 || grid->blocks.z * grid->threads.z > 1) return (ShortGrid){0};
    bool has_own_rows = allocation->pitch || grid->blocks.y * grid->threads.y == 1;
    ShortGrid found = {0};
    for (uint64_t fields = 1; fields <= MOST_FIELDS && !found.slip; fields++) {
        uint64_t size = fields * (uint64_t)__builtin_ctzll(sizes);
        Array array = {launch, target, width / size, allocation_rows(allocation), size, allocation->pitch};
        if (width % size == 0) found = has_own_rows ? judge(&array) : judge_packed_rows(array);
    }
    return found;
}

const char *short_grid_describe(Finding *finding, const ShortGrid *grid) {
    Dim3 blocks = grid->launch.blocks, threads = grid->launch.threads;
    const char *across = COUNT((uint64_t)blocks.x * threads.x);
    finding->help = grid->slip == GRID_TRANSPOSED
                        ? "let the grid's x span the columns, and its y the rows"
                        : "round the number of blocks up, and keep the threads past the end idle";
    if (grid->rows == 1) {
        finding->example = "int blocks = (n + threads - 1) / threads;";
        return finding_format(finding, "the grid has %s threads for %s elements", across, COUNT(grid->columns));
    }
    finding->example = "dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);";
    return finding_format(finding, "the grid has %s x %s threads for %s columns and %s rows", across,
                          COUNT((uint64_t)blocks.y * threads.y), COUNT(grid->columns), COUNT(grid->rows));
}
