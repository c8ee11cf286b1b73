/* A launch turns a graph back into streams and events: each node is submitted as an ordinary item, so that later
 * changes to the executable cannot reach it, and the checks see it like any other.
 *
 * A node continues the stream of one of its dependencies if it can, and otherwise starts a branch on a stream of the
 * executable's own. When those run out, branches share streams, which only adds order that the graph allows. */
#include "device/graph_launch.h"

#include "device/conditional.h"
#include "device/event.h"

#include <stdlib.h>

typedef struct {
    Call call;
    LaunchState *state;
    unsigned branches_taken;
} Launch;

/* A stream that one graph's nodes go to. The first is the one that the graph itself is in. */
typedef struct {
    Stream *stream;
    const Node *last;
} Lane;

typedef struct {
    Lane *lane;
    Mark done; /* set only where another lane may need it */
} Placement;

typedef struct {
    Lane lanes[1 + MAX_BRANCH_STREAMS];
    unsigned lane_count, shared;
    Mark start;
    Placement *placements; /* by each node's `scratch` */
} Plan;

typedef struct {
    Work work;
    WorkList held;
} Keeper;

static void set_mark(Stream *stream, Mark *mark) {
    pthread_mutex_lock(&streams_lock);
    stream_mark(stream, mark);
    pthread_mutex_unlock(&streams_lock);
}

static void follow(Stream *stream, const Mark *mark) {
    pthread_mutex_lock(&streams_lock);
    stream_follow(stream, mark);
    pthread_mutex_unlock(&streams_lock);
}

static cudaError_t submit_graph(Launch *launch, const Graph *graph, Stream *stream);

static cudaError_t submit_node(Launch *launch, const Node *node, Stream *stream) {
    const NodeSpec *spec = &node->spec;
    if (node->disabled) return cudaSuccess;
    switch (spec->type) {
    case cudaGraphNodeTypeGraph: return submit_graph(launch, spec->graphs.items[0], stream);
    case cudaGraphNodeTypeEventRecord: return event_record_for_node(launch->call, spec->event, stream);
    case cudaGraphNodeTypeWaitEvent: return event_await(launch->call, spec->event, stream, 0);
    case cudaGraphNodeTypeConditional: return stream_submit(stream, conditional_work(launch->call, spec));
    default: return spec->work ? stream_submit(stream, work_retain(spec->work)) : cudaSuccess;
    }
}

static bool leads_to(const Lane *lane, const Node *node) {
    return !lane->last || node_list_has(&node->dependencies, lane->last);
}

static Lane *choose_lane(Launch *launch, Plan *plan, const Node *node) {
    for (unsigned i = 0; i < plan->lane_count; i++)
        if (leads_to(&plan->lanes[i], node)) return &plan->lanes[i];
    if (launch->branches_taken == MAX_BRANCH_STREAMS) {
        plan->shared = plan->shared + 1 < plan->lane_count ? plan->shared + 1 : 0;
        return &plan->lanes[plan->shared];
    }
    Lane *lane = &plan->lanes[plan->lane_count++];
    lane->stream = owned_stream_get(&launch->state->branches[launch->branches_taken++],
                                    stream_context(plan->lanes[0].stream), QUEUE_INDEPENDENT);
    follow(lane->stream, &plan->start);
    return lane;
}

static cudaError_t submit_planned(Launch *launch, const Graph *graph, Plan *plan) {
    for (size_t i = 0; i < graph->order.count; i++) {
        Node *node = graph->order.items[i];
        Lane *lane = choose_lane(launch, plan, node);
        VEC_FOR_EACH(dependency, node->dependencies) {
            const Placement *before = &plan->placements[(*dependency)->scratch];
            if (before->lane != lane) follow(lane->stream, &before->done);
        }
        TRY(submit_node(launch, node, lane->stream));
        node->scratch = i;
        lane->last = node;
        plan->placements[i].lane = lane;
        if (node->dependents.count) set_mark(lane->stream, &plan->placements[i].done);
    }
    return cudaSuccess;
}

static cudaError_t submit_branches(Launch *launch, const Graph *graph, Stream *stream) {
    Plan plan = {.lanes[0].stream = stream,
                 .lane_count = 1,
                 .placements = must_alloc(graph->order.count * sizeof *plan.placements)};
    set_mark(stream, &plan.start);
    cudaError_t error = submit_planned(launch, graph, &plan);
    for (unsigned i = 1; i < plan.lane_count; i++) stream_order(plan.lanes[i].stream, stream);
    for (size_t i = 0; i < graph->order.count; i++) mark_clear(&plan.placements[i].done);
    mark_clear(&plan.start);
    free(plan.placements);
    return error;
}

static bool is_chain(const Graph *graph) {
    for (size_t i = 1; i < graph->order.count; i++)
        if (!node_list_has(&graph->order.items[i]->dependencies, graph->order.items[i - 1])) return false;
    return true;
}

static cudaError_t submit_nodes(Launch *launch, const Graph *graph, Stream *stream) {
    if (!is_chain(graph)) return submit_branches(launch, graph, stream);
    VEC_FOR_EACH(node, graph->order) TRY(submit_node(launch, *node, stream));
    return cudaSuccess;
}

static void destroy_keeper(Work *work) { work_list_clear(&((Keeper *)work)->held); }

/* Conditions get their defaults first. What the graph holds stays alive until a last item, which does nothing, is over.
 */
static cudaError_t submit_graph(Launch *launch, const Graph *graph, Stream *stream) {
    static const WorkType keeper_type = {.node_type = cudaGraphNodeTypeEmpty, .destroy = destroy_keeper};
    VEC_FOR_EACH(work, graph->held)
        if ((*work)->type->run) TRY(stream_submit(stream, work_retain(*work)));
    TRY(submit_nodes(launch, graph, stream));
    if (!graph->held.count) return cudaSuccess;
    Keeper *keeper = work_new(&keeper_type, sizeof *keeper, launch->call);
    work_list_append(&keeper->held, &graph->held);
    return stream_submit(stream, &keeper->work);
}

void launch_state_follow(const LaunchState *state, Stream *stream) { follow(stream, &state->last_launch); }

cudaError_t graph_launch(Call call, const Graph *graph, Stream *stream, LaunchState *state) {
    launch_state_follow(state, stream);
    cudaError_t error = submit_graph(&(Launch){.call = call, .state = state}, graph, stream);
    set_mark(stream, &state->last_launch);
    return error;
}

void launch_state_clear(LaunchState *state) {
    mark_clear(&state->last_launch);
    for (unsigned i = 0; i < MAX_BRANCH_STREAMS; i++) owned_stream_end(&state->branches[i]);
}
