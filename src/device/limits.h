/* The limits that a program may set on a context. */
#pragma once

#include "device/context.h"

void limits_reset(Context *context);
cudaError_t limit_get(Call call, enum cudaLimit limit, size_t *value);
cudaError_t limit_set(Call call, enum cudaLimit limit, size_t value);
