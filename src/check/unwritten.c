/* Looks among an allocation's last copies and fills for the one that was meant to cover an unwritten address. */
#include "check/origins.h"
#include "check/partial.h"
#include "finding/copy.h"

#include <string.h>

static uint64_t write_end(const Write *write) {
    return write->offset + (extent_rows(write->extent) - 1) * write->pitch + write->extent.width;
}

/* Returns a clause that says how the write fell short, and sets the help; NULL if it shows no known slip. */
static const char *diagnose_write(Finding *finding, const Allocation *allocation, const Write *write, uint64_t offset,
                                  uint64_t size) {
    uint64_t rows = extent_rows(write->extent), width = write->extent.width;
    uint64_t full_width = allocation->pitch ? allocation->width : rows > 1 ? write->pitch : allocation->size;
    uint64_t column = allocation->pitch ? write->offset % allocation->pitch : write->offset;
    unsigned factor = element_size_between(width, full_width);
    if (!column && factor && (factor % size == 0 || size % factor == 0) && (size == 1 || factor >= size)) {
        finding->help = finding_format(finding, "multiply by the element's size: the %s should be %s bytes",
                                       rows > 1 ? "width" : "size", COUNT(full_width));
        if (allocation->kind == MEMORY_ARRAY && width % factor == 0)
            finding->help = finding_format(finding,
                                           "%s; or, if the array was meant to be %s elements wide, give its "
                                           "allocation the width in elements",
                                           finding->help, COUNT(width / factor));
        return finding_format(finding, "%s was given as the %s: elements, where bytes are needed", COUNT(width),
                              rows > 1 ? "width" : "size");
    }
    if (column % size) {
        finding->help = "positions and offsets in linear memory are in bytes: multiply by the element's size";
        return finding_format(finding, "it started at byte %s%s, which is inside an element of %s bytes", COUNT(column),
                              allocation->pitch ? " of each row" : "", COUNT(size));
    }
    if (allocation->pitch && offset >= write_end(write) && width >= full_width) {
        finding->help = "give the call this allocation's own height";
        return finding_format(finding, "it stopped after row %s, but there are %s rows",
                              COUNT((write_end(write) - 1) / allocation->pitch), COUNT(allocation_rows(allocation)));
    }
    if (!write->offset && rows == 1 && width == sizeof(void *)) {
        finding->help = "`sizeof` of a pointer is not the size of what it points to";
        return "it wrote as many bytes as a pointer has";
    }
    return NULL;
}

static bool was_made_in_3d(const Allocation *allocation) { return strstr(allocation->made_by.name, "3D") != NULL; }

void diagnose_unwritten(Finding *finding, const Allocation *allocation, const History *history, uint64_t address,
                        uint64_t size) {
    finding->help =
        "device memory starts with garbage: clear it with cudaMemset, or write every element before it is read";
    if (partial_explain_unwritten(finding, allocation)) return;
    if (!history->count) {
        finding_note(finding, "no copy or fill has written this allocation%s",
                     history->kernel_wrote ? ", and kernels only other parts of it" : "");
        if (allocation->pitch && !history->kernel_wrote && was_made_in_3d(allocation))
            finding_note(finding, "a copy whose extent has a height or a depth of 0 succeeds, and copies nothing");
        return;
    }
    for (uint64_t age = 1; age <= MIN(history->count, MAX_WRITES); age++) {
        const Write *write = &history->latest[(history->count - age) % MAX_WRITES];
        const char *slip = diagnose_write(finding, allocation, write, address - allocation->start, size);
        if (!slip) continue;
        finding_note_at(finding, trace_of_stack(&finding->arena, write->stack), "`%s` fell short: %s",
                        write->stack->name, slip);
        return;
    }
    const Write *last = &history->latest[(history->count - 1) % MAX_WRITES];
    finding_note_at(finding, trace_of_stack(&finding->arena, last->stack),
                    "the last call to write it was `%s`, with %s of its %s bytes", last->stack->name,
                    COUNT(extent_bytes(last->extent)),
                    COUNT(allocation_width(allocation) * allocation_rows(allocation)));
    finding->help = "check the size of that call, and that its source was written in full";
}
