/* Events. Every function takes the program's handles, and checks them. */
#pragma once

#include "device/shared_event.h"
#include "device/stream.h"

cudaError_t event_create(Call call, unsigned flags, cudaEvent_t *event);
cudaError_t event_destroy(Call call, cudaEvent_t event);
cudaError_t event_check(Call call, cudaEvent_t event);

/* For an event that a launch is to record. */
cudaError_t event_check_plain(Call call, cudaEvent_t event);
/* Under capture, an external record or wait becomes a node; any other only orders the nodes around it. */
cudaError_t event_record(Call call, cudaEvent_t event, cudaStream_t handle, unsigned flags);
cudaError_t event_await(Call call, cudaEvent_t event, cudaStream_t handle, unsigned flags);
/* The stream that a graph is launched in may be of any context. */
cudaError_t event_record_for_node(Call call, cudaEvent_t event, cudaStream_t stream);
/* Records all of a context's work so far. */
cudaError_t event_record_context(Call call, cudaEvent_t event, Context *context);
/* Makes all of a context's later work wait. */
cudaError_t event_await_context(Call call, cudaEvent_t event, Context *context);

cudaError_t event_query(Call call, cudaEvent_t event);
cudaError_t event_synchronize(Call call, cudaEvent_t event);
cudaError_t event_elapsed(Call call, cudaEvent_t start, cudaEvent_t end, float *ms);

cudaError_t event_export(Call call, cudaEvent_t event, IpcToken *token);
cudaError_t event_import(Call call, const IpcToken *token, cudaEvent_t *event);
