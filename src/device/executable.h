/* Executable graphs. */
#pragma once

#include "device/graph.h"

typedef struct CUgraphExec_st Executable;

/* Reads the flags of `params`, and fills in its results. */
cudaError_t executable_create(Call call, Graph *graph, cudaGraphInstantiateParams *params, Executable **executable);
cudaError_t executable_destroy(Call call, Executable *executable);
cudaError_t executable_check(Call call, const Executable *executable);
unsigned long long executable_flags(const Executable *executable);
cudaError_t executable_upload(Call call, Executable *executable, cudaStream_t stream);
cudaError_t executable_launch(Call call, Executable *executable, cudaStream_t stream);

/* Its own counterpart of a node in the graph that it was made from. */
cudaError_t executable_node(Call call, const Executable *executable, const Node *original, Node **node);
/* Takes on the parameters of a graph of the same shape. A difference is an answer, not a mistake. */
cudaError_t executable_update(Call call, Executable *executable, Graph *graph, cudaGraphExecUpdateResultInfo *result);
