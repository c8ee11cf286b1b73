/* Submits a sorted graph to a stream. */
#pragma once

#include "device/graph.h"
#include "device/stream_state.h"

enum { MAX_BRANCH_STREAMS = 8 };

/* What one executable keeps from launch to launch. A zeroed one is new. */
typedef struct {
    Mark last_launch; /* its launches never overlap */
    OwnedStream branches[MAX_BRANCH_STREAMS];
} LaunchState;

cudaError_t graph_launch(Call call, const Graph *graph, Stream *stream, LaunchState *state);
/* Makes the stream wait for the launches so far. */
void launch_state_follow(const LaunchState *state, Stream *stream);
void launch_state_clear(LaunchState *state);
