/* A graph as a Graphviz file. */
#pragma once

#include "device/graph.h"

/* The flags, which both APIs number alike, choose the details that each node's label has. */
cudaError_t graph_write_dot(Call call, const Graph *graph, const char *path, unsigned flags);
