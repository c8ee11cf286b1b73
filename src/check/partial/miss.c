/* Tells a wrong index, dropped strips and a short grid in one form. */
#include "check/partial/miss.h"

typedef struct {
    const LaunchName *launch;
    const CallStack *place;
    const char *deed, *cause; /* the deed follows the kernel's name */
    uint64_t element_size;
} Account;

bool miss_exists(const Miss *miss, const Allocation *allocation) {
    return miss->coverage.formula.slip || strips_end(&miss->strips, allocation) || miss->grid.slip;
}

bool miss_is_remainder(const Miss *miss, const Allocation *allocation) {
    return !miss->coverage.formula.slip &&
           (strips_end(&miss->strips, allocation) || miss->grid.slip == GRID_ROUNDED_DOWN ||
            miss->grid.slip == GRID_FAR_TOO_SMALL);
}

Interval miss_remainder(const Miss *miss, const Allocation *allocation) {
    uint64_t end = strips_end(&miss->strips, allocation);
    return end ? (Interval){end, allocation->size} : miss->grid.missed;
}

uint64_t miss_offset(const Miss *miss, const Allocation *allocation) {
    return miss->coverage.formula.slip ? miss->coverage.first_missed : miss_remainder(miss, allocation).start;
}

static Account give_account(Finding *finding, const Miss *miss, const Allocation *allocation) {
    const Coverage *coverage = &miss->coverage;
    const Strips *strips = &miss->strips;
    const ShortGrid *grid = &miss->grid;
    if (coverage->formula.slip)
        return (Account){&coverage->launch, coverage->place,
                         finding_format(finding, "has a thread for each element, but its index misses %u%% of them",
                                        coverage->percent_missed),
                         formula_describe(finding, &coverage->formula), coverage->formula.element_size};
    if (strips_end(strips, allocation))
        return (Account){&strips->launch, strips->launch.stack,
                         "is launched on strips that leave out the end of its data",
                         strips_describe(finding, strips, allocation), strips->element_size};
    return (Account){&grid->launch, grid->launch.stack, "is launched with too few threads for its data",
                     short_grid_describe(finding, grid), grid->element_size};
}

void miss_report(const Miss *miss, const Allocation *allocation, const CallStack *download) {
    Finding *finding = &(Finding){.kind = KIND_PARTIAL_RESULT};
    Account account = give_account(finding, miss, allocation);
    finding->title = finding_format(finding, "`%s` %s", describe_kernel(finding, account.launch), account.deed);
    finding->trace = trace_of_stack(&finding->arena, account.place);
    finding->label = account.cause;
    if (account.place != account.launch->stack) note_launch(finding, account.launch);
    const char *place =
        describe_address(finding, allocation, allocation->start + miss_offset(miss, allocation), account.element_size);
    finding_note_at(finding, trace_of_stack(&finding->arena, download),
                    "the host's result%s lacks what it missed, from %s", download ? " is copied here, and" : "", place);
    note_allocation(finding, allocation, "the allocation");
    record_blame(allocation->start, report(finding));
}

void miss_note(Finding *finding, const Miss *miss, const Allocation *allocation) {
    Account account = give_account(finding, miss, allocation);
    finding_note_at(finding, trace_of_stack(&finding->arena, account.place), "`%s` missed it: %s",
                    describe_kernel(finding, account.launch), account.cause);
}
