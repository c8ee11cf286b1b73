/* The array's shape is any that fills the allocation and for which the grid has just enough blocks. Its axes may follow
 * the grid's, or be in the reverse order. If the right sum for any such shape gives the visits, there is no slip. */
#include "check/index/formula.h"

#include "check/index/given.h"

enum { AXES = 3 };

/* What one axis adds to the offset: (blockIdx[block_axis] * scale + threadIdx[thread_axis]) * step, or with
 * the scale on the thread. */
typedef struct {
    unsigned block_axis, thread_axis;
    uint64_t scale, step;
    bool scales_thread;
} Term;

typedef struct {
    const Grid *grid;
    unsigned rank;
    const Allocation *allocation;
    const Visit *visits;
    size_t count;
    uint64_t field_size, element_size;
    bool is_reversed;
    uint64_t lengths[AXES]; /* by the grid's axes, and so are the terms */
    Term terms[AXES];
    bool is_right;
    Formula found;
} Search;

static uint64_t along(Dim3 value, unsigned axis) { return axis == 0 ? value.x : axis == 1 ? value.y : value.z; }

/* The grid's axis for the array's columns (0), rows (1) or slices (2). */
static unsigned axis_at(const Search *search, unsigned level) {
    return search->is_reversed ? search->rank - 1 - level : level;
}

static uint64_t span_of(const Grid *grid, unsigned axis) {
    return along(grid->blocks, axis) * along(grid->threads, axis);
}

static uint64_t coordinate_of(const Grid *grid, const Visit *visit, unsigned axis) {
    return along(visit->block, axis) * along(grid->threads, axis) + along(visit->thread, axis);
}

static uint64_t value_of(Term term, const Visit *visit) {
    uint64_t block = along(visit->block, term.block_axis), thread = along(visit->thread, term.thread_axis);
    return (term.scales_thread ? thread * term.scale + block : block * term.scale + thread) * term.step;
}

/* With `term` in place of the right one for its axis. */
static bool gives_visits(const Search *search, unsigned axis, Term term) {
    for (const Visit *visit = search->visits; visit < search->visits + search->count; visit++) {
        uint64_t offset = 0;
        for (unsigned i = 0; i < search->rank; i++) offset += value_of(i == axis ? term : search->terms[i], visit);
        if (visit->offset - offset >= search->element_size) return false;
    }
    return true;
}

/* One result for each block, stored by its first thread, looks like several of the slips. */
static bool has_later_thread(const Search *search, unsigned axis) {
    for (size_t i = 0; i < search->count; i++)
        if (along(search->visits[i].thread, axis)) return true;
    return false;
}

/* A smaller image at the start of the buffer has shorter rows too, but they do not run into each other. */
static bool overruns_step(const Search *search, Term term) {
    for (size_t i = 0; i < search->count; i++)
        if (search->visits[i].offset - value_of(term, &search->visits[i]) >= term.step) return true;
    return false;
}

static void try_coordinate(Search *search, FormulaSlip slip, unsigned axis, unsigned other, Term term) {
    if (!search->found.slip && has_later_thread(search, axis) && gives_visits(search, axis, term))
        search->found = (Formula){slip, axis, other, .element_size = search->element_size};
}

static void try_coordinates(Search *search, unsigned axis) {
    uint64_t scale = search->terms[axis].scale, step = search->terms[axis].step;
    for (unsigned other = 0; other < search->rank; other++) {
        if (other == axis) continue;
        try_coordinate(search, FORMULA_OTHER_BLOCK_SIZE, axis, other,
                       (Term){axis, axis, along(search->grid->threads, other), .step = step});
        try_coordinate(search, FORMULA_OTHER_BLOCK, axis, other, (Term){other, axis, scale, .step = step});
        try_coordinate(search, FORMULA_OTHER_THREAD, axis, other, (Term){axis, other, scale, .step = step});
    }
    try_coordinate(search, FORMULA_NO_BLOCK, axis, axis, (Term){axis, axis, 0, .step = step});
    try_coordinate(search, FORMULA_UNSCALED_BLOCK, axis, axis, (Term){axis, axis, 1, .step = step});
    try_coordinate(search, FORMULA_BLOCK_FOR_THREAD, axis, axis, (Term){axis, axis, scale, step, true});
    try_coordinate(search, FORMULA_GRID_SIZE, axis, axis,
                   (Term){axis, axis, along(search->grid->blocks, axis), .step = step});
}

static void try_without_blocks(Search *search) {
    Search one_block = *search;
    for (unsigned axis = 0; axis < search->rank; axis++) one_block.terms[axis].scale = 0;
    try_coordinate(&one_block, FORMULA_NO_BLOCKS, 0, 0, one_block.terms[0]);
    if (has_later_thread(search, 1)) search->found = one_block.found;
}

/* Steps that are too long are the right ones for some other shape, unless they lead outside. */
static bool leaves_allocation(const Search *search) {
    for (size_t i = 0; i < search->count; i++)
        if (search->visits[i].offset >= search->allocation->size) return true;
    return false;
}

static void try_step(Search *search, FormulaSlip slip, unsigned level, uint64_t step) {
    unsigned axis = axis_at(search, level);
    Term right = search->terms[axis], term = right;
    term.step = step;
    if (!search->found.slip && gives_visits(search, axis, term) &&
        (step > right.step ? leaves_allocation(search) : overruns_step(search, term)))
        search->found = (Formula){slip, axis, axis, level == 2, step, right.step, .element_size = search->element_size};
}

/* Such a step says nothing of the shape, so that must be told by an argument, or be a whole part of the step. */
static void try_foreign_rows(Search *search, FormulaSlip slip, uint64_t length) {
    uint64_t width = search->lengths[axis_at(search, 0)];
    if (length > width && (length % width == 0 || was_given(search->grid, width)))
        try_step(search, slip, 1, length * search->element_size);
}

static void try_row_steps(Search *search) {
    const Grid *grid = search->grid;
    uint64_t width = search->lengths[axis_at(search, 0)], height = search->lengths[axis_at(search, 1)];
    try_step(search, FORMULA_STEP_BY_OTHER_SIDE, 1, height * search->element_size);
    try_step(search, FORMULA_STEP_WITHOUT_FIELDS, 1, width * search->field_size);
    try_step(search, FORMULA_STEP_BY_ARGUMENT, 1, search->element_size);
    try_foreign_rows(search, FORMULA_STEP_BY_GRID, span_of(grid, axis_at(search, 0)));
    FOR_EACH_GIVEN(argument, grid) try_foreign_rows(search, FORMULA_STEP_BY_ARGUMENT, argument);
}

static void try_slice_steps(Search *search) {
    uint64_t depth = search->lengths[axis_at(search, 2)];
    for (unsigned level = 0; level < 2; level++) {
        uint64_t side = search->lengths[axis_at(search, level)] * search->element_size;
        try_step(search, FORMULA_STEP_BY_OTHER_SIDE, 2, side * depth);
        try_step(search, FORMULA_STEP_BY_OTHER_SIDE, 2, side);
    }
}

/* A diagonal or a triangle of the array ends in the same corner as a square does. */
static bool straddles_diagonal(const Search *search) {
    bool above = false, below = false;
    for (const Visit *visit = search->visits; visit < search->visits + search->count; visit++) {
        above |= coordinate_of(search->grid, visit, 0) > coordinate_of(search->grid, visit, 1);
        below |= coordinate_of(search->grid, visit, 0) < coordinate_of(search->grid, visit, 1);
    }
    return above && below;
}

/* The last thread to do anything is the one that x < height and y < width would let through. */
static FormulaSlip find_exchange(const Search *search) {
    const Grid *grid = search->grid;
    uint64_t width = search->lengths[0], height = search->lengths[1];
    if (search->rank != 2 || width == height ||
        coordinate_of(grid, search->visits, 0) + 1 != MIN(height, span_of(grid, 0)) ||
        coordinate_of(grid, search->visits, 1) + 1 != MIN(width, span_of(grid, 1)) || !was_given(grid, width) ||
        !was_given(grid, height) || !straddles_diagonal(search))
        return FORMULA_RIGHT;
    unsigned rows = axis_at(search, 1);
    Term term = search->terms[rows];
    if (gives_visits(search, rows, term)) return FORMULA_GUARD_EXCHANGED;
    term.step = search->lengths[rows] * search->element_size;
    return !search->allocation->pitch && gives_visits(search, rows, term) ? FORMULA_GRID_EXCHANGED : FORMULA_RIGHT;
}

/* Wrong steps through pitched memory are check/index/stride.c's. */
static void try_shape(Search *search) {
    uint64_t step = search->element_size, pitch = search->allocation->pitch;
    for (unsigned level = 0; level < search->rank; level++) {
        unsigned axis = axis_at(search, level);
        search->terms[axis] = (Term){axis, axis, along(search->grid->threads, axis), .step = step};
        step = pitch && !level ? pitch : step * search->lengths[axis];
    }
    FormulaSlip exchange = find_exchange(search);
    if (exchange) {
        search->found = (Formula){exchange, .element_size = search->element_size, .width = search->lengths[0],
                                  .height = search->lengths[1]};
        return;
    }
    search->is_right |= gives_visits(search, 0, search->terms[0]);
    if (search->is_right) return;
    if (!pitch && search->rank > 1) try_row_steps(search);
    if (!pitch && search->rank > 2) try_slice_steps(search);
    if (search->element_size == search->field_size && search->field_size > 1)
        try_step(search, FORMULA_COLUMN_IN_BYTES, 0, search->field_size * search->field_size);
    for (unsigned axis = 0; axis < search->rank; axis++) try_coordinates(search, axis);
    if (search->rank > 1) try_without_blocks(search);
}

/* Shares out `elements` among this level of the array and those above it. `length / threads + 1` blocks are enough. */
static void try_lengths(Search *search, unsigned level, uint64_t elements) {
    const Allocation *allocation = search->allocation;
    unsigned axis = axis_at(search, level);
    uint64_t threads = along(search->grid->threads, axis), most = span_of(search->grid, axis);
    uint64_t least = MAX(most - threads, 1), known = 0;
    if (allocation->pitch) known = level ? allocation->height : allocation->width / search->element_size;
    bool is_last = level + 1 == search->rank;
    if (is_last) known = elements;
    if (known) least = MAX(least, known), most = MIN(most, known);
    for (uint64_t length = least; length <= most && !search->is_right; length++) {
        if (elements % length) continue;
        search->lengths[axis] = length;
        if (is_last)
            try_shape(search);
        else
            try_lengths(search, level + 1, elements / length);
    }
}

bool formula_may_apply(const Grid *grid, const Allocation *allocation, uint64_t size) {
    uint64_t blocks = dim3_volume(grid->blocks);
    return blocks > 1 && allocation_data_size(allocation) / (size * MOST_FIELDS) / dim3_volume(grid->threads) <= blocks;
}

Formula formula_find(const Grid *grid, const Allocation *allocation, uint64_t size, const Visit *visits, size_t count) {
    Search search = {grid, 1, allocation, visits, count, .field_size = size};
    for (unsigned axis = 1; axis < AXES; axis++)
        if (span_of(grid, axis) > 1) search.rank = axis + 1;
    if (!formula_may_apply(grid, allocation, size) || (allocation->pitch && search.rank == 1)) return (Formula){0};
    for (uint64_t fields = 1; fields <= MOST_FIELDS; fields++) {
        search.element_size = fields * size;
        if (allocation_width(allocation) % search.element_size) continue;
        for (unsigned order = 0; order < MIN(search.rank, 2); order++) {
            search.is_reversed = order;
            try_lengths(&search, 0, allocation_data_size(allocation) / search.element_size);
        }
    }
    return search.is_right ? (Formula){0} : search.found;
}
