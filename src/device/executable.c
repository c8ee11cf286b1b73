/* An executable graph is a sorted clone. An update swaps the work inside its nodes, and keeps the nodes. */
#include "device/executable.h"

#include "device/capture.h"
#include "device/conditional.h"
#include "device/graph_launch.h"
#include "device/graph_memory.h"

#include <stdlib.h>

struct CUgraphExec_st {
    Handle handle;
    Graph *graph;
    unsigned long long flags;
    pthread_mutex_t launching;
    LaunchState state;
};

static void destroy(void *object) {
    Executable *executable = object;
    graph_free(executable->graph);
    launch_state_clear(&executable->state);
    free(executable);
}

static const HandleType executable_type = {"executable graph", destroy, cudaErrorInvalidValue};

cudaError_t executable_check(Call call, const Executable *executable) {
    TRY(device_ready(call));
    return handle_check(call, &executable_type, executable);
}

/* Its memory has one address, and its conditions one value. */
static cudaError_t check_sole(Call call, const Graph *graph) {
    const Executable *earlier = graph->executable;
    if (!handle_is_live(&executable_type, earlier) || earlier->graph->original != graph->id ||
        graph_is_cloneable(graph))
        return cudaSuccess;
    return refuse(call, cudaErrorNotSupported,
                  "a graph with allocation, free or conditional nodes can have one executable at a time");
}

cudaError_t executable_create(Call call, Graph *graph, cudaGraphInstantiateParams *params, Executable **executable) {
    unsigned long long flags = params->flags;
    params->errNode_out = NULL;
    params->result_out = cudaGraphInstantiateError;
    TRY(context_ready(call));
    TRY(graph_check(call, graph));
    TRY(NEED(call, executable));
    TRY(capture_check_unsafe(call));
    if (flags >= 2ULL * cudaGraphInstantiateFlagUseNodePriority)
        return refuse(call, cudaErrorInvalidValue, "%#llx is not a set of instantiation flags", flags);
    TRY(check_sole(call, graph));
    TRY(conditionals_check(call, graph));
    Graph *clone = graph_clone(graph);
    if (!graph_sort(clone)) {
        graph_free(clone);
        params->result_out = cudaGraphInstantiateInvalidStructure;
        return refuse(call, cudaErrorInvalidValue, "the graph's dependencies form a cycle");
    }
    params->result_out = cudaGraphInstantiateSuccess;
    *executable = graph->executable = must_alloc(sizeof **executable);
    **executable =
        (Executable){.graph = clone,
                     .flags = flags & (cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagDeviceLaunch),
                     .launching = PTHREAD_MUTEX_INITIALIZER};
    handle_open(&(*executable)->handle, &executable_type, NULL);
    return cudaSuccess;
}

cudaError_t executable_destroy(Call call, Executable *executable) {
    TRY(executable_check(call, executable));
    TRY(capture_check_unsafe(call));
    handle_close(&executable->handle);
    return cudaSuccess;
}

unsigned long long executable_flags(const Executable *executable) { return executable->flags; }

/* Launching */

static cudaError_t launch(Call call, Executable *executable, Stream *stream) {
    TRY(capture_forbid(call, stream));
    TRY(graph_memory_check(call, executable->graph, executable->flags & cudaGraphInstantiateFlagAutoFreeOnLaunch));
    return graph_launch(call, executable->graph, stream, &executable->state);
}

cudaError_t executable_launch(Call call, Executable *executable, cudaStream_t stream) {
    Stream *resolved;
    TRY(stream_resolve(call, stream, &resolved));
    TRY(executable_check(call, executable));
    RETURN_HOLDING(&executable->launching, launch(call, executable, resolved));
}

/* Updating */

static Node *find_within(const Graph *graph, const Node *original) {
    Node *found = graph_find_clone(graph, original);
    for (size_t i = 0; !found && original->graph->nested && i < graph->nodes.count; i++)
        VEC_FOR_EACH(nested, graph->nodes.items[i]->spec.graphs)
            if (!found) found = find_within(*nested, original);
    return found;
}

cudaError_t executable_node(Call call, const Executable *executable, const Node *original, Node **node) {
    TRY(executable_check(call, executable));
    TRY(node_check(call, original));
    *node = find_within(executable->graph, original);
    return *node ? cudaSuccess
                 : refuse(call, cudaErrorInvalidValue, "the node was not in the graph when that was instantiated");
}

typedef cudaGraphExecUpdateResultInfo Difference;

static Difference compare_graphs(const Graph *old, const Graph *new);

static bool can_adopt(const NodeSpec *old, const NodeSpec *new) {
    return !old->work || !old->work->type->can_become || old->work->type->can_become(old->work, new->work);
}

static Difference compare_specs(const NodeSpec *old, const NodeSpec *new) {
    if (old->type != new->type) return (Difference){.result = cudaGraphExecUpdateErrorNodeTypeChanged};
    if (old->type == cudaGraphNodeTypeKernel && !can_adopt(old, new))
        return (Difference){.result = cudaGraphExecUpdateErrorAttributesChanged};
    if (old->graphs.count != new->graphs.count || old->conditional != new->conditional || !can_adopt(old, new))
        return (Difference){.result = cudaGraphExecUpdateErrorParametersChanged};
    Difference difference = {0};
    for (size_t i = 0; !difference.result && i < old->graphs.count; i++)
        difference = compare_graphs(old->graphs.items[i], new->graphs.items[i]);
    return difference;
}

/* Nodes pair up in the order that they were added, and so do the dependencies of each. */
static Difference compare_graphs(const Graph *old, const Graph *new) {
    if (old->nodes.count != new->nodes.count) return (Difference){.result = cudaGraphExecUpdateErrorTopologyChanged};
    for (size_t i = 0; i < old->nodes.count; i++) old->nodes.items[i]->scratch = new->nodes.items[i]->scratch = i;
    for (size_t i = 0; i < old->nodes.count; i++) {
        Node *before = old->nodes.items[i], *after = new->nodes.items[i];
        if (before->dependencies.count != after->dependencies.count)
            return (Difference){cudaGraphExecUpdateErrorTopologyChanged, after, NULL};
        for (size_t k = 0; k < after->dependencies.count; k++)
            if (before->dependencies.items[k]->scratch != after->dependencies.items[k]->scratch)
                return (Difference){cudaGraphExecUpdateErrorTopologyChanged, after, after->dependencies.items[k]};
        Difference difference = compare_specs(&before->spec, &after->spec);
        if (difference.result && !difference.errorNode) difference.errorNode = after;
        if (difference.result) return difference;
    }
    return (Difference){0};
}

static void adopt_graph(Graph *own, const Graph *given);

/* The node keeps its identity, and whether it is enabled. */
static void adopt_spec(NodeSpec *own, const NodeSpec *given) {
    if (given->work) {
        Work *old = own->work;
        own->work = work_retain(given->work);
        work_release(old);
    }
    own->event = given->event;
    for (size_t i = 0; i < own->graphs.count; i++) adopt_graph(own->graphs.items[i], given->graphs.items[i]);
}

static void adopt_graph(Graph *own, const Graph *given) {
    work_list_clear(&own->held);
    work_list_append(&own->held, &given->held);
    for (size_t i = 0; i < own->nodes.count; i++) adopt_spec(&own->nodes.items[i]->spec, &given->nodes.items[i]->spec);
}

cudaError_t executable_replace(Call call, Node *node, NodeSpec spec) {
    bool differs = compare_specs(&node->spec, &spec).result;
    if (!differs) adopt_spec(&node->spec, &spec);
    node_spec_release(&spec);
    if (!differs) return cudaSuccess;
    if (!node->spec.work)
        return refuse(call, cudaErrorGraphExecUpdateFailure, "the new child graph has another shape than the old one");
    return refuse(call, cudaErrorInvalidValue, "in an executable graph, %s", node->spec.work->type->update_rule);
}

cudaError_t executable_update(Call call, Executable *executable, Graph *graph, cudaGraphExecUpdateResultInfo *result) {
    Difference ignored;
    if (!result) result = &ignored;
    *result = (Difference){.result = cudaGraphExecUpdateError};
    TRY(executable_check(call, executable));
    TRY(graph_check(call, graph));
    *result = compare_graphs(executable->graph, graph);
    if (result->result) return cudaErrorGraphExecUpdateFailure;
    adopt_graph(executable->graph, graph);
    return cudaSuccess;
}
