/* Groups the copies by call stack, direction and shape. */
#include "profile/copies.h"

#include "base/map.h"
#include "gpu/model/model.h"
#include "profile/records.h"

#include <pthread.h>

typedef enum { SIDE_PAGEABLE, SIDE_PINNED, SIDE_DEVICE, SIDE_ARRAY, SIDE_MANAGED } Side;

static const struct {
    const char *name;
    RegionKind region;
} sides[] = {
    [SIDE_PAGEABLE] = {"pageable", REGION_PAGEABLE}, [SIDE_PINNED] = {"pinned", REGION_PINNED},
    [SIDE_DEVICE] = {"device", REGION_DEVICE},       [SIDE_ARRAY] = {"array", REGION_OTHER},
    [SIDE_MANAGED] = {"managed", REGION_OTHER},
};

/* Copies from one call stack that differ only in their addresses. */
typedef struct {
    const CallStack *stack;
    CopyRequest first;
    Side from, to;
    uint64_t calls;
} Group;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Arena arena;
static Map stacks, group_index;
static VEC(Group *) groups;

static Side side_of(uint64_t address) {
    Allocation allocation;
    if (!memory_find(address, &allocation)) return SIDE_PAGEABLE;
    if (allocation.kind == MEMORY_ARRAY) return SIDE_ARRAY;
    if (allocation.kind == MEMORY_MANAGED) return SIDE_MANAGED;
    return memory_host_can_use(allocation.kind) ? SIDE_PINNED : SIDE_DEVICE;
}

/* A copy may run on another thread, after its wrapper has been called from elsewhere. This finds its own callers. */
typedef struct {
    const void *site;
    uint64_t dst, src;
} Submission;

static Submission submission_of(Call call, const CopyRequest *request) {
    return (Submission){call.site, request->copy.dst.address, request->copy.src.address};
}

void copies_submitted(Call call, const CopyRequest *request) {
    const CallStack *stack = call_stack(call);
    Submission submission = submission_of(call, request);
    pthread_mutex_lock(&lock);
    *map_slot(&arena, &stacks, &submission, sizeof submission) = (void *)stack;
    pthread_mutex_unlock(&lock);
}

void copies_count(Call call, const CopyRequest *request) {
    const Copy *copy = &request->copy;
    Submission submission = submission_of(call, request);
    Group group = {.first = *request, .from = side_of(copy->src.address), .to = side_of(copy->dst.address)};
    pthread_mutex_lock(&lock);
    group.stack = map_get(&stacks, &submission, sizeof submission);
    if (!group.stack) group.stack = call_stack(call); /* a graph's node */
    uint64_t key[] = {address_of(group.stack), group.from,         group.to,        copy->extent.width,
                      copy->extent.height,     copy->extent.depth, copy->src.pitch, copy->dst.pitch};
    void **slot = map_slot(&arena, &group_index, key, sizeof key);
    if (!*slot) {
        *slot = arena_copy(&arena, &group, sizeof group);
        VEC_PUSH(&arena, groups, *slot);
    }
    ((Group *)*slot)->calls++;
    pthread_mutex_unlock(&lock);
}

/* `padding` is what lies between the rows and slices of one copy. An array's layout is not the program's to know. */
static json_t *side_value(Side side, const Layout *layout, Extent extent) {
    json_t *value = json_pack("{ss}", "memory", sides[side].name);
    if (side == SIDE_ARRAY || extent_rows(extent) <= 1) return value;
    json_object_set_new(value, "pitch", json_integer((json_int_t)layout->pitch));
    json_object_set_new(value, "padding",
                        json_integer((json_int_t)(layout_span(layout, extent) - extent_bytes(extent))));
    return value;
}

static void record_group(json_t *tables, const Group *group) {
    const Copy *copy = &group->first.copy;
    Extent extent = copy->extent;
    bool rerouted =
        group->first.dimensions > 1 && model_typical_gain(copy, sides[group->to].region, sides[group->from].region) > 1;
    uint64_t bytes = group->calls * extent_bytes(extent);
    json_t *record = records_call(group->stack);
    json_object_update_new(
        record, json_pack("{sIsIsIsososb}", "width", (json_int_t)extent.width, "height", (json_int_t)extent.height,
                          "depth", (json_int_t)extent.depth, "from", side_value(group->from, &copy->src, extent), "to",
                          side_value(group->to, &copy->dst, extent), "faster_with_heddle_gpu", rerouted));
    records_add(tables, "copies", record,
                json_pack("{sIsI}", "calls", (json_int_t)group->calls, "bytes", (json_int_t)bytes));
}

void copies_record(json_t *tables) {
    pthread_mutex_lock(&lock);
    VEC_FOR_EACH(group, groups) record_group(tables, *group);
    pthread_mutex_unlock(&lock);
}
