/* Counts the program's copies by call site and shape. Thread-safe. */
#pragma once

#include "memory/watcher.h"

#include <jansson.h>

/* Learns who made the call, which is no longer known when the copy runs. */
void copies_submitted(Call call, const CopyRequest *request);
void copies_count(Call call, const CopyRequest *request);

/* Adds records to the table "copies". */
void copies_record(json_t *tables);
