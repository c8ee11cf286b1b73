/* Memory for what is known about each byte of an allocation. */
#pragma once

#include "base/util.h"

/* Zeroed memory of which only the pages that are written cost anything. `dense` says that most will be. */
void *shadow_alloc(size_t size, bool dense);
void shadow_free(void *memory, size_t size);
