/* Where undefined values came from, and the findings for when they come to matter. */
#pragma once

#include "check/launch/launch.h"

/* The tag for unwritten bytes in one element of a lane's load. The request has no target if they are local. */
uint8_t origin_of_load(const Request *request, unsigned lane, unsigned element);

typedef enum { USE_BRANCH, USE_ADDRESS, USE_RESULT } UseKind;

void origin_used(const Warp *warp, unsigned lane, uint8_t tag, UseKind kind);
/* Whether the launch has made an address from an undefined value. */
bool origins_made_address(const Launch *launch);
void origins_report_uses(Launch *launch);
/* A copy takes a byte with this tag to the host. `is_all_garbage` if kernels have put garbage in every byte of it. */
void origin_reaches_host(uint8_t tag, const CallStack *stack, const Allocation *source, uint64_t offset,
                         bool is_all_garbage);

/* A copy takes an allocation that nothing has written to the host. That matters only if a kernel has read it. */
void origins_untouched_download(const CallStack *stack, const Allocation *source);

/* What this kernel read too early from its own memory follows from another finding. */
void origins_blame_kernel(const char *kernel, FindingId cause);
/* The allocation's padding was read on purpose. */
void origins_tolerate_padding(const Allocation *allocation);
