/* Copies and fills that return success, but do nothing or something else than their arguments suggest. */
#include "base/settings.h"
#include "check/check.h"
#include "check/state/describe.h"

#include <limits.h>

static void report_at(Finding *finding, Call call, const Allocation *allocation, const char *subject) {
    finding->trace = trace_of_call(finding, call);
    note_allocation(finding, allocation, subject);
    record_blame(allocation->start, report(finding));
}

static uint32_t repeated_byte(int value) { return (uint8_t)value * UINT32_C(0x01010101); }

/* A word such as 0xdeadbeef, which asks for any conspicuous bytes. */
static bool is_marker(int value) {
    for (unsigned shift = 0; shift < 32; shift += CHAR_BIT) {
        uint8_t byte = (uint8_t)((uint32_t)value >> shift);
        if (byte == 0 || byte == UINT8_MAX) return false;
    }
    return value < 0;
}

/* Memory of `char`, `short` or `int` gets exactly these values. */
static bool survives_cut(int value) {
    uint32_t word = repeated_byte(value);
    return (value >= INT8_MIN && value <= UINT8_MAX) || value == (uint16_t)word || value == (int16_t)word ||
           (uint32_t)value == word;
}

static void report_exchanged(Call call, const Allocation *allocation, int value) {
    Finding *finding = &(Finding){.kind = KIND_FILL_VALUE};
    finding->title =
        finding_format(finding, "`%s` was given its size and its value in the wrong order", call_name(call));
    finding->label = finding_format(finding, "it sets 0 bytes to %s", COUNT((uint64_t)value));
    finding->help = "give the value first and the size after it";
    finding->example = "cudaMemset(data, 0, count * sizeof(T));";
    report_at(finding, call, allocation, "the destination");
}

static void report_cut(Call call, const Allocation *allocation, int value) {
    Finding *finding = &(Finding){.kind = KIND_FILL_VALUE};
    finding->title = finding_format(finding, "`%s` uses only the lowest byte of its value", call_name(call));
    finding->label = finding_format(finding, "%d sets each byte to %#04x, so each `int` becomes %d", value,
                                    (uint8_t)value, (int32_t)repeated_byte(value));
    finding->help = "set wider elements with a kernel, `thrust::fill` or cuMemsetD32";
    report_at(finding, call, allocation, "the destination");
}

void check_fill_value(Call call, uint64_t address, int value, Extent extent) {
    Allocation allocation;
    if (settings()->mode != MODE_CHECK || !memory_find(address, &allocation)) return;
    /* With no bytes to set, 255 is as likely to be meant as the value. */
    if (!extent.width && value != UINT8_MAX && value > 1 && (uint64_t)value == allocation_width(&allocation))
        report_exchanged(call, &allocation, value);
    else if (!extent_is_empty(extent) && !survives_cut(value) && !is_marker(value))
        report_cut(call, &allocation, value);
}

void check_flat_array_copy(Call call, uint64_t array_address, Extent extent) {
    Allocation array;
    if (settings()->mode != MODE_CHECK || extent.depth || !extent.width || !memory_find(array_address, &array) ||
        MAX(extent.height, 1) != array.height)
        return;
    Finding *finding = &(Finding){.kind = KIND_PARTIAL_RESULT};
    finding->title = finding_format(finding, "`%s` copies nothing", call_name(call));
    finding->label = extent.height ? "its extent has a depth of 0" : "its extent has a height and a depth of 0";
    finding->help = "a dimension that an array lacks is 0 in its allocation, but 1 in a copy";
    finding->example = extent.height ? "params.extent = make_cudaExtent(width, height, 1);"
                                     : "params.extent = make_cudaExtent(width, 1, 1);";
    report_at(finding, call, &array, "the array");
}
