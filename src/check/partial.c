/* A short grid is reported when what it missed is downloaded, unless something has written that since. A download whose
 * size counts elements is reported when the allocation ends, unless some other copy has read it. */
#include "check/partial.h"

#include "check/host_buffer.h"
#include "check/kernel_checks.h"
#include "check/short_grid.h"
#include "finding/copy.h"

#include <stdlib.h>

/* Fewer than this are more likely a few results that were picked out. */
enum { FEWEST_ELEMENTS = 8 };

typedef struct Partial {
    ShortGrid grid;
    bool has_tail_launch;   /* one that writes its end and not its start, and so may finish any other's work */
    uint64_t element_sizes; /* as in Target.store_sizes, if the last launch that wrote it got to its end */
    const CallStack *short_download;
    uint64_t downloaded_width, meant_width;
    bool read_otherwise;
} Partial;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Takes the lock. */
static Partial *open_state(Record *record) {
    pthread_mutex_lock(&lock);
    if (!record->partial) record->partial = must_alloc(sizeof(Partial));
    return record->partial;
}

static Partial state_of(const Record *record) {
    pthread_mutex_lock(&lock);
    Partial state = record && record->partial ? *record->partial : (Partial){0};
    pthread_mutex_unlock(&lock);
    return state;
}

void partial_launch_ended(const Launch *launch, const Target *target) {
    const Allocation *allocation = &target->record->allocation;
    if (!target->writable || !target->store_sizes) return;
    uint64_t last_byte = (allocation_rows(allocation) - 1) * allocation->pitch + allocation_width(allocation) - 1;
    bool reaches_end = race_was_written(launch, target, last_byte);
    ShortGrid grid = short_grid_find(launch, target);
    Partial *state = open_state(target->record);
    state->grid = state->has_tail_launch ? (ShortGrid){0} : grid;
    state->element_sizes = reaches_end ? target->store_sizes : 0;
    state->has_tail_launch |= reaches_end && !race_was_written(launch, target, 0);
    pthread_mutex_unlock(&lock);
}

void partial_written(Record *record) {
    pthread_mutex_lock(&lock);
    if (record->partial) {
        record->partial->grid.slip = GRID_COVERS;
        record->partial->element_sizes = 0;
    }
    pthread_mutex_unlock(&lock);
}

/* With no download, the host uses the allocation itself. */
static void report_short_grid(const Allocation *allocation, const ShortGrid *grid, const CallStack *download) {
    Finding *finding = &(Finding){.kind = KIND_PARTIAL_RESULT};
    finding->title = finding_format(finding, "`%s` is launched with too few threads for its data",
                                    describe_kernel(finding, &grid->launch));
    finding->trace = trace_of_stack(&finding->arena, grid->launch.stack);
    finding->label = short_grid_describe(finding, grid);
    const char *place =
        describe_address(finding, allocation, allocation->start + grid->first_missed, grid->element_size);
    finding_note_at(finding, trace_of_stack(&finding->arena, download), "what it missed reaches the host%s, from %s",
                    download ? " here" : "", place);
    note_allocation(finding, allocation, "the allocation");
    record_blame(allocation->start, report(finding));
}

static bool copies_byte(const Copy *copy, uint64_t address) {
    Footprint rows = footprint_of_rows(copy->src.address, &copy->src, copy->extent);
    bool copied = footprint_holds(rows, address);
    free(rows.items);
    return copied;
}

/* From the address to the end of its buffer, or 0 if that is not known. */
static uint64_t room_on_host(uint64_t address, const Record *pinned) {
    HostBuffer buffer;
    if (pinned) return pinned->allocation.start + pinned->allocation.size - address;
    return host_buffer_find(address, &buffer) ? buffer.variable.start + buffer.variable.size - address : 0;
}

static uint64_t source_width(const Allocation *allocation, const Copy *copy) {
    return extent_rows(copy->extent) > 1 && !allocation->pitch ? copy->src.pitch : allocation_width(allocation);
}

/* It takes as many bytes of each row as that has elements, to a buffer that is just right for them all. */
static bool counts_elements(const Allocation *allocation, uint64_t element_sizes, const Copy *copy, const Record *dst) {
    uint64_t width = source_width(allocation, copy), rows = extent_rows(copy->extent);
    unsigned size = element_size_between(copy->extent.width, width);
    uint64_t data = allocation->pitch ? width * allocation_rows(allocation) : allocation->size;
    return size && element_sizes >> size & 1 && copy->extent.width >= FEWEST_ELEMENTS &&
           copy->src.address == allocation->start && width * rows == data &&
           room_on_host(copy->dst.address, dst) == data;
}

void partial_copied(Record *record, const CallStack *stack, const Copy *copy, const Record *dst) {
    const Allocation *allocation = &record->allocation;
    Partial before = state_of(record);
    bool to_host = !dst || memory_host_can_use(dst->allocation.kind);
    if (to_host && before.grid.slip && !record->cause &&
        copies_byte(copy, allocation->start + before.grid.first_missed))
        report_short_grid(allocation, &before.grid, stack);

    bool is_short = to_host && counts_elements(allocation, before.element_sizes, copy, dst);
    Partial *state = open_state(record);
    state->read_otherwise |= !is_short;
    state->short_download = stack;
    state->downloaded_width = copy->extent.width;
    state->meant_width = source_width(allocation, copy);
    pthread_mutex_unlock(&lock);
}

static void report_short_download(const Allocation *allocation, const Partial *state) {
    Finding *finding = &(Finding){.kind = KIND_PARTIAL_RESULT};
    const char *what = state->meant_width < allocation->size ? "width" : "size";
    uint64_t size = state->meant_width / state->downloaded_width;
    finding->title =
        finding_format(finding, "`%s` brings back only 1/%s of a result", state->short_download->name, COUNT(size));
    finding->trace = trace_of_stack(&finding->arena, state->short_download);
    finding->label = finding_format(finding, "%s was given as the %s: %s-byte elements, where bytes are needed",
                                    COUNT(state->downloaded_width), what, COUNT(size));
    finding_note(finding,
                 "a kernel wrote it to its end, the host's buffer has room for it all, and no copy reads the rest");
    note_allocation(finding, allocation, "the source");
    finding->help = finding_format(finding, "multiply by the element's size, in uploads too: the %s should be %s bytes",
                                   what, COUNT(state->meant_width));
    report(finding);
}

void partial_conclude(const Allocation *allocation) {
    Record *record = record_of(allocation);
    Partial state = state_of(record);
    if (record && !record->cause && !record->exported) {
        if (state.grid.slip && memory_host_can_use(allocation->kind))
            report_short_grid(allocation, &state.grid, NULL);
        else if (state.short_download && !state.read_otherwise)
            report_short_download(allocation, &state);
    }
    record_release(record);
}

bool partial_explain_unwritten(Finding *finding, const Allocation *allocation) {
    Record *record = record_of(allocation);
    ShortGrid grid = state_of(record).grid;
    record_release(record);
    if (!grid.slip) return false;
    finding_note_at(finding, trace_of_stack(&finding->arena, grid.launch.stack), "`%s` fell short: %s",
                    describe_kernel(finding, &grid.launch), short_grid_describe(finding, &grid));
    return true;
}
