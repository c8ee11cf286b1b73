/* Conditional nodes, and the values that kernels set to steer them. */
#pragma once

#include "device/graph.h"

/* The graph holds it. Running it as an item gives it its default, if it has one. */
cudaError_t condition_create(Call call, Graph *graph, unsigned default_value, unsigned flags,
                             cudaGraphConditionalHandle *handle);

/* Adds a node with fresh, empty bodies, and sets `phGraph_out`. The dependencies must have been checked. */
cudaError_t conditional_add(Call call, Graph *graph, NodeSpan dependencies, struct cudaConditionalNodeParams *params,
                            Node **added);
/* Refuses a graph with a condition that no node uses, or a body that holds what only the host can do, and says which in
 * `params`. */
cudaError_t conditionals_check(Call call, const Graph *graph, cudaGraphInstantiateParams *params);
/* One item that does what the node does as it is now. Its bodies must be sorted. */
Work *conditional_work(Call call, const NodeSpec *spec);
/* What a conditional node's handle was made with. `default_value` is -1 if launches leave the value as it is. */
cudaGraphConditionalHandle conditional_handle(const NodeSpec *spec, int64_t *default_value);
