/* A launch's stores are taken to be one run, so that a few probes find its ends. */
#include "check/partial/strips.h"

#include "check/index/given.h"
#include "check/launch/cells.h"
#include "check/state/tags.h"

enum { MAX_STRIPS = 32 };

typedef struct {
    const Launch *launch;
    const Target *target;
    uint64_t step; /* from one element to the next or, in pitched memory, one row */
} Line;

static bool was_written(const Line *line, int64_t index) {
    return launch_wrote(line->launch, line->target, (uint64_t)index * line->step);
}

/* The written index that is next to an unwritten one. `outside` itself is not looked at. */
static int64_t find_edge(const Line *line, int64_t inside, int64_t outside) {
    for (int64_t middle; (middle = inside + (outside - inside) / 2) != inside;)
        *(was_written(line, middle) ? &inside : &outside) = middle;
    return inside;
}

/* Stencils and sentinels leave an element or two, or a row or two, on purpose. But seldom unwritten. */
static bool is_remainder(const Target *target, uint64_t length, uint64_t unit) {
    uint64_t left = target->size % length;
    if (!unit || !left || length % unit || left % unit || left / unit >= target->size / length) return false;
    return left / unit > BORDER || ends_unwritten(target->record);
}

static uint64_t find_unit(const Line *line, uint64_t length) {
    if (is_remainder(line->target, length, line->step)) return line->step;
    FOR_EACH_GIVEN(width, line->launch->grid) {
        for (uint64_t fields = 1; fields <= MOST_FIELDS && grid_has_rows(line->launch->grid); fields++) {
            uint64_t row = width * fields * line->step;
            if (is_remainder(line->target, length, row) && was_given(line->launch->grid, length / row)) return row;
        }
    }
    return 0;
}

Strips strip_find(const Launch *launch, const Target *target) {
    const Allocation *allocation = &target->record->allocation;
    uint64_t size = target_store_size(target);
    if (!size || allocation->kind == MEMORY_ARRAY) return (Strips){0};
    Line line = {launch, target, allocation->pitch ? allocation->pitch : size};
    int64_t count = (int64_t)(target->size / line.step);
    for (int64_t inside = 0; count >= MAX_STRIPS && inside < count; inside += count / MAX_STRIPS) {
        if (!was_written(&line, inside)) continue;
        int64_t first = find_edge(&line, inside, -1), length = find_edge(&line, inside, count) + 1 - first;
        if (first % length || count / length > MAX_STRIPS || length < 2) break;
        uint64_t bytes = (uint64_t)length * line.step;
        return (Strips){bytes, UINT64_C(1) << first / length, find_unit(&line, bytes), size, launch->name};
    }
    return (Strips){0};
}

void strips_add(Strips *strips, Strips strip) {
    if (strip.length == strips->length && strip.launch.kernel == strips->launch.kernel) strip.seen |= strips->seen;
    *strips = strip;
}

uint64_t strips_end(const Strips *strips, const Allocation *allocation) {
    uint64_t count = strips->unit ? allocation->size / strips->length : 0;
    return strips->seen + 1 == UINT64_C(1) << count ? count * strips->length : 0;
}

const char *strips_describe(Finding *finding, const Strips *strips, const Allocation *allocation) {
    finding->help = "the division rounds down: give the last strip all that is left, in its launch and in its copies";
    finding->example = "int count = i == strips - 1 ? total - i * each : each;";
    return finding_format(
        finding, "%s launches have %s %s each, which leaves %s of %s", COUNT(allocation->size / strips->length),
        COUNT(strips->length / strips->unit), strips->unit == strips->element_size ? "elements" : "rows",
        COUNT(allocation->size % strips->length / strips->unit), COUNT(allocation->size / strips->unit));
}
