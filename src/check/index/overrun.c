/* Gives the help for an access outside an allocation: the most telling diagnosis of its index, or else where it is. */
#include "check/index/given.h"
#include "check/index/indexing.h"

#include <inttypes.h>

/* The access starts `gap` bytes before the allocation. */
static void help_with_underrun(Finding *finding, const Allocation *allocation, uint64_t gap, uint64_t size) {
    uint64_t pitch = allocation->pitch;
    if (allocation->size == (UINT8_MAX + 1) * size && gap > size && gap <= -INT8_MIN * size) {
        finding_note(finding, "that is index -%s of 256 elements, as a signed `char` would give", COUNT(gap / size));
        finding->help = "read bytes that serve as indices as `unsigned char`";
        return;
    }
    if (!pitch || gap > MAX_HALO * pitch) {
        finding->help = "the index is negative: guard the first elements, and check for overflow in 32-bit arithmetic";
        return;
    }
    int64_t row = -(int64_t)divide_up(gap, pitch), byte = (int64_t)(align_up(gap, pitch) - gap);
    if ((int64_t)pitch - byte <= (int64_t)(MAX_HALO * size)) {
        row++;
        byte -= (int64_t)pitch;
    }
    finding_note(finding, "that is row %" PRId64 ", column %" PRId64, row, byte / (int64_t)size);
    finding->help = "the first row and column have no neighbours before them: skip the edge, or clamp the index";
    finding->example = "int above = max(y - 1, 0), left = max(x - 1, 0);";
}

/* The kernel was given a part of the allocation, and the other diagnoses count from its start. */
static bool diagnose_part(Finding *finding, const Suspect *suspect) {
    const Allocation *allocation = suspect->allocation;
    uint64_t pointer = given_pointer_below(suspect->grid, suspect->sample->address),
             offset = pointer - allocation->start, size = suspect->size;
    if (pointer <= allocation->start || given_pointer_below(suspect->grid, allocation->start) == allocation->start)
        return false;
    finding_note(finding, "the kernel was given a pointer %s bytes from the start of the allocation, which has %s",
                 COUNT(offset), COUNT(allocation->size));
    if (offset < allocation->size)
        finding->help = finding_format(
            finding, "there is room for %s elements from there: shorten the last piece, or check its offset",
            COUNT((allocation->size - offset) / size));
    else if (size > 1 && offset % (size * size) == 0 && offset / size < allocation->size)
        finding->help = "an offset that is added to a typed pointer counts elements, not bytes";
    else
        finding->help = "check the offset that is added to the pointer for the launch";
    return true;
}

void help_with_overrun(Finding *finding, const Suspect *suspect) {
    const Allocation *allocation = suspect->allocation;
    uint64_t size = suspect->size;
    if (diagnose_volume(finding, suspect) || diagnose_stride(finding, suspect) || diagnose_part(finding, suspect))
        return;
    if (!is_before_start(suspect) && diagnose_index(finding, suspect)) return;
    if (diagnose_unbracketed_row(finding, suspect)) return;
    bool is_above_rows = allocation->pitch && is_before_start(suspect);
    if (!is_above_rows && diagnose_neighbour(finding, suspect)) return;
    if (is_before_start(suspect)) {
        help_with_underrun(finding, allocation, -suspect->offset, size);
    } else if (allocation->pitch) {
        if (allocation->depth <= 1 && diagnose_column_walk(finding, suspect)) return;
        finding->help = "keep each thread inside the rows, and add the pitch to a `char *`, since it is in bytes";
        finding->example = GUARD_EXAMPLE;
    } else if (allocation->size % size) {
        finding_note(finding,
                     "the allocation's size, %s, looks like a count of %s-byte elements, where bytes are needed",
                     COUNT(allocation->size), COUNT(size));
        finding->help = "allocate `count * sizeof(T)` bytes";
    } else if (is_element(suspect, suspect->at.x)) {
        finding_note(finding, "the index is the thread's own, and the grid has %s threads for %s elements",
                     COUNT((uint64_t)suspect->grid->blocks.x * suspect->grid->threads.x),
                     COUNT(allocation->size / size));
        finding->help = "let the threads past the end do nothing";
        finding->example = "if (i >= n) return;";
    } else if (!diagnose_row_past_end(finding, suspect) && !diagnose_column_walk(finding, suspect)) {
        finding->help =
            finding_format(finding, "keep the index below %s, or allocate more", COUNT(allocation->size / size));
    }
}
