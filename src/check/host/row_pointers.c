/* Recognises a host array of row pointers, or a vector of vectors, that a copy takes for the rows themselves.
 *
 * A table of pointers can be honest data, so the pointers must lead to host memory, and together hold what the copy
 * wants while the table cannot. */
#include "check/host/copies.h"
#include "memory/memory.h"

#include <string.h>

enum { MAX_SAMPLED = 64, VECTOR_SIZE = 3 * sizeof(void *) };

/* Whether the table holds pointers, `stride` bytes apart, to different places that each have room for a row. */
static bool holds_rows(uint64_t table, uint64_t count, uint64_t stride, uint64_t row_size) {
    uint64_t previous = 0;
    for (uint64_t i = 0; i < MIN(count, MAX_SAMPLED); i++) {
        uint64_t row = 0;
        memcpy(&row, pointer_to(table + i * stride), sizeof row);
        HostBuffer buffer;
        Allocation pinned;
        uint64_t room = 0;
        if (memory_find(row, &pinned))
            room = pinned.kind == MEMORY_PINNED ? pinned.start + pinned.size - row : 0;
        else if (row && host_buffer_find(row, &buffer))
            room = host_buffer_room(&buffer, row);
        if (row == previous || room < MAX(row_size, 1)) return false;
        previous = row;
    }
    return count >= 2;
}

bool diagnose_row_pointers(Finding *finding, const char *call, bool is_source, const HostBuffer *buffer, Layout layout,
                           Extent extent) {
    uint64_t room = host_buffer_room(buffer, layout.address), span = layout_span(&layout, extent);
    uint64_t rows = extent_rows(extent), stride = sizeof(void *);
    bool one_for_each_row = rows > 1 && room == rows * stride && extent.width != stride;
    if (extent_is_empty(extent) || (span <= room && !one_for_each_row)) return false;
    for (;; stride = VECTOR_SIZE) {
        uint64_t count = rows > 1 ? MIN(extent.height, room / stride) : room / stride;
        if (count && holds_rows(layout.address, count, stride, rows > 1 && extent.depth == 1 ? extent.width : 1)) break;
        if (stride == VECTOR_SIZE) return false;
    }

    finding->kind = KIND_ROW_POINTERS;
    finding->title = finding_format(finding, "`%s` was given an array of %s instead of the rows", call,
                                    stride == VECTOR_SIZE ? "vectors" : "row pointers");
    finding->label = finding_format(finding, "%s bytes would be %s this %s-byte array", COUNT(span),
                                    is_source ? "read from" : "written over", COUNT(room));
    note_host_buffer(finding, buffer, "the array");
    finding_note(finding, "its entries point to rows elsewhere, but a copy does not follow pointers: it finds row y at "
                          "`start + y * pitch`");
    finding->help = "keep the rows in one block and pass that, or copy them one at a time";
    finding->example = is_source
                           ? "for (int y = 0; y < height; y++)\n"
                             "    cudaMemcpy((char *)dev + y * pitch, &rows[y][0], rowBytes, cudaMemcpyHostToDevice);"
                           : "for (int y = 0; y < height; y++)\n"
                             "    cudaMemcpy(&rows[y][0], (char *)dev + y * pitch, rowBytes, cudaMemcpyDeviceToHost);";
    return true;
}
