/* The phrases that findings share. */
#include "check/state/describe.h"

#include <inttypes.h>

const char *describe_kernel(Finding *finding, const LaunchName *launch) {
    return plain_name(&finding->arena, launch->kernel);
}

const char *describe_index(Finding *finding, Dim3 index, Dim3 shape) {
    if (shape.z != 1) return finding_format(finding, "(%u, %u, %u)", index.x, index.y, index.z);
    if (shape.y != 1) return finding_format(finding, "(%u, %u)", index.x, index.y);
    return finding_format(finding, "%u", index.x);
}

const char *describe_thread(Finding *finding, const LaunchName *launch, const Witness *witness) {
    return finding_format(finding, "thread %s of block %s", describe_index(finding, witness->thread, launch->threads),
                          describe_index(finding, witness->block, launch->blocks));
}

const char *describe_access(AccessKind access) {
    static const char *const verbs[] = {
        [ACCESS_READ] = "reads", [ACCESS_WRITE] = "writes", [ACCESS_ATOMIC] = "updates"};
    return verbs[access];
}

static const char *describe_position(Finding *finding, const Allocation *allocation, uint64_t offset, uint64_t size) {
    if (!allocation->pitch) {
        if (size <= 1 || offset % size) return finding_format(finding, "byte %s", COUNT(offset));
        return finding_format(finding, "element %s (byte %s)", COUNT(offset / size), COUNT(offset));
    }
    uint64_t row = offset / allocation->pitch, byte = offset % allocation->pitch, height = MAX(allocation->height, 1);
    const char *line = allocation->depth > 1
                           ? finding_format(finding, "slice %s, row %s", COUNT(row / height), COUNT(row % height))
                           : finding_format(finding, "row %s", COUNT(row));
    if (!size || byte % size) return finding_format(finding, "%s, byte %s", line, COUNT(byte));
    return finding_format(finding, "%s, column %s", line, COUNT(byte / size));
}

const char *describe_address(Finding *finding, const Allocation *allocation, uint64_t address, uint64_t size) {
    uint64_t offset = address - allocation->start;
    finding->spot = (Spot){allocation->id,
                           allocation->size,
                           allocation->kind == MEMORY_ARRAY ? 0 : allocation->pitch,
                           allocation->width,
                           allocation_rows(allocation),
                           (int64_t)offset};
    if (address < allocation->start)
        return finding_format(finding, "%s byte%s before the start", COUNT(-offset), plural(-offset));

    const char *position = describe_position(finding, allocation, offset, size);
    if (offset > allocation->size)
        return finding_format(finding, "%s, %s byte%s past the end", position, COUNT(offset - allocation->size),
                              plural(offset - allocation->size));
    if (offset == allocation->size) return finding_format(finding, "%s, just past the end", position);
    if (offset + size > allocation->size) return finding_format(finding, "%s, across the end", position);
    if (allocation_pads(allocation, offset)) return finding_format(finding, "%s, in the padding", position);
    return position;
}

static uint64_t distance_to(const Region *region, int64_t offset) {
    int64_t start = region->offset, last = start + region->size - 1;
    return (uint64_t)MAX(MAX(start - offset, offset - last), 0);
}

const Region *shared_region_near(const ImageInfo *image, uint64_t offset) {
    const Region *best = NULL;
    int64_t signed_offset = (int32_t)offset;
    if (signed_offset >= image->dynamic_shared_start) return NULL;
    for (const Region *region = image->shared_regions; region < image->shared_regions + image->shared_region_count;
         region++)
        if (region->size && (!best || distance_to(region, signed_offset) < distance_to(best, signed_offset)))
            best = region;
    return best;
}

const char *describe_shared(Finding *finding, const ImageInfo *image, uint64_t offset, uint64_t size) {
    const Region *region = shared_region_near(image, offset);
    int64_t byte = (int32_t)offset - (int64_t)(region ? region->offset : image->dynamic_shared_start);
    const char *name = region ? finding_format(finding, "shared `%s`", plain_name(&finding->arena, region->name))
                              : "dynamic shared memory";
    if (region && !byte && region->size == size) return name;
    if (byte % (int64_t)size) return finding_format(finding, "byte %" PRId64 " of %s", byte, name);
    return finding_format(finding, "element %" PRId64 " of %s", byte / (int64_t)size, name);
}

Trace trace_of_call(Finding *finding, Call call) { return trace_of_stack(&finding->arena, call_stack(call)); }

Trace trace_of_witness(Finding *finding, const Witness *witness) {
    Trace trace = trace_of_kernel(&finding->arena, witness->chain, witness->chain_length);
    if (!trace.count) VEC_PUSH(&finding->arena, trace, {.in_kernel = true});
    return trace;
}

static const char *describe_shape(Finding *finding, const Allocation *allocation) {
    if (!allocation->pitch) return finding_format(finding, "%s bytes", COUNT(allocation->size));
    const char *rows =
        finding_format(finding, "%s rows of %s bytes", COUNT(MAX(allocation->height, 1)), COUNT(allocation->width));
    if (allocation->depth > 1) rows = finding_format(finding, "%s slices of %s", COUNT(allocation->depth), rows);
    if (allocation->kind == MEMORY_ARRAY) return rows;
    return finding_format(finding, "%s, with a pitch of %s", rows, COUNT(allocation->pitch));
}

void note_allocation(Finding *finding, const Allocation *allocation, const char *subject) {
    const char *shape = describe_shape(finding, allocation);
    const CallStack *made = NULL, *freed = NULL;
    record_stacks(allocation, &made, &freed);
    if (allocation->name)
        finding_note(finding, "%s is the variable `%s`, of %s", subject, plain_name(&finding->arena, allocation->name),
                     shape);
    else if (allocation->kind == MEMORY_HEAP || !made->name)
        finding_note(finding, "%s has %s%s", subject, shape,
                     allocation->kind == MEMORY_HEAP ? ", from malloc in a kernel" : "");
    else
        finding_note_at(finding, trace_of_stack(&finding->arena, made), "%s has %s, from `%s`", subject, shape,
                        made->name);
    if (freed && freed->name && allocation->kind != MEMORY_HEAP)
        finding_note_at(finding, trace_of_stack(&finding->arena, freed), "it was released by `%s`", freed->name);
}

void note_launch(Finding *finding, const LaunchName *launch) {
    finding_note_at(finding, trace_of_stack(&finding->arena, launch->stack), "`%s` was launched with <<<%s, %s>>>",
                    describe_kernel(finding, launch), describe_index(finding, launch->blocks, launch->blocks),
                    describe_index(finding, launch->threads, launch->threads));
}
