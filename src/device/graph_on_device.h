/* What a graph may hold where the device runs it with no help from the host. A refusal fills in the results of
 * `params`. */
#pragma once

#include "device/graph.h"

/* For a graph that kernels are to launch. */
cudaError_t graph_check_for_device(Call call, const Graph *graph, cudaGraphInstantiateParams *params);
/* For the body of a conditional node. */
cudaError_t graph_check_as_body(Call call, const Graph *graph, cudaGraphInstantiateParams *params);
