/* Memory that the nodes of graphs allocate and free. */
#pragma once

#include "device/graph.h"
#include "memory/memory.h"

/* These two are for a node that is about to be added to the graph. The first sets `dptr`. */
cudaError_t allocation_node_create(Call call, Graph *graph, NodeSpan dependencies,
                                   struct cudaMemAllocNodeParams *params, Work **work);
cudaError_t free_node_create(Call call, const Graph *graph, void *pointer, Work **work);
struct cudaMemAllocNodeParams allocation_node_params(const Work *work);
void *free_node_pointer(const Work *work);

/* Refuses to launch a graph that would allocate what is still allocated, or free what is not. */
cudaError_t graph_memory_check(Call call, const Graph *graph, bool frees_on_launch);

/* Counts the memory of its allocation nodes as set aside for graphs. */
void graph_memory_reserve(const Graph *graph);

bool is_graph_memory(const Allocation *allocation);
/* Whether a launch has allocated it, and nothing since has freed it. True of all other memory. */
bool graph_memory_is_allocated(const Allocation *allocation);
/* An item that frees it in a stream. */
Work *graph_memory_free_work(Call call, const Allocation *allocation);
