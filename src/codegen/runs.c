/* Accesses whose addresses are affine across the lanes.
 *
 * Those in a block that differ only by a constant form a group, with one scalar test that is both the bounds check and
 * the translation. It covers all lanes, active or not; when it fails, the run time looks at the active ones.
 *
 * Loads need no mask. Shared and local memory have slack at both ends. Elsewhere the run time answers with a copy if
 * inactive lanes would reach an unreadable page, so nothing may be stored between such a group's test and its loads. */
#include "base/map.h"
#include "codegen/lower.h"
#include "codegen/moves.h"
#include "ir/fold.h"
#include "ir/ranges.h"

#include <stdlib.h>

/* These bound the room for copies. */
enum { COPIED_MEMBER_SPAN = 1024, MOST_COPIED_GROUPS = 24 };

typedef struct RunGroup {
    const Inst *root; /* NULL: address 0 */
    Shape shape;
    bool per_piece; /* one test for each piece */
    Site site;
    VEC(RunMember) members;
    Val slot;
    Val pointers[MAX_PIECES];             /* to the root's bytes, once tested */
    const struct RunGroup *copied_before; /* the last group whose copy may still be in use */
    bool prefetched;
    int64_t prefetched_offset;
} RunGroup;

static bool is_run(const Emitter *e, const Inst *inst) {
    Shape shape = emit_shape(e, inst->args[0]);
    Access access = inst->access;
    if (inst->op == OP_ATOMIC || shape.kind == SHAPE_VARYING) return false;
    if (access.space == SPACE_GENERIC && e->kernel->generic_may_be_local) return false;
    if (!shape.stride) return true;
    int32_t alignment = (int32_t)access_alignment(access);
    if (shape.stride % alignment || shape.piece_stride % alignment || (uint32_t)abs(shape.stride) < access_size(access))
        return false;
    if (stride_is_dense(access, shape.stride))
        return inst->op == OP_LOAD || can_mask(e, access) || (uint32_t)abs(shape.stride) == access_size(access);
    /* A gather of less than whole words reads past them, which only the per-lane test allows for. */
    return shape.kind == SHAPE_LINEAR && can_move_indexed(e, inst) && access_size(access) >= 4 &&
           is_power_of_two(access_size(access));
}

static int64_t span_of(const Site *site) {
    return site->member_end - site->member_least + site->lane_greatest - site->lane_least;
}

static int64_t lane_span(const Emitter *e, Shape shape) {
    int64_t least, greatest;
    shape_range(&e->shapes, shape, &least, &greatest);
    return greatest - least;
}

static bool has_slack(const Emitter *e, const Inst *inst) {
    Space space = inst->access.space;
    return (space == SPACE_SHARED || space == SPACE_LOCAL) &&
           lane_span(e, emit_shape(e, inst->args[0])) <= WINDOW_SLACK / 4;
}

static bool is_dense_load(const Emitter *e, const Inst *inst) {
    int32_t stride = emit_shape(e, inst->args[0]).stride;
    return inst->op == OP_LOAD && stride && stride_is_dense(inst->access, stride);
}

static bool may_be_copied(const Emitter *e, const Inst *inst) { return is_dense_load(e, inst) && !has_slack(e, inst); }

static bool try_to_join(Emitter *e, RunGroup *group, const Inst *inst, int64_t offset) {
    Site site = group->site;
    uint32_t size = access_alignment(inst->access);
    site.member_least = MIN(site.member_least, offset);
    site.member_end =
        MAX(site.member_end, offset + (site.reads_all_lanes ? (uint32_t)abs(site.stride) : access_size(inst->access)));
    bool too_long = site.reads_all_lanes ? site.member_end - site.member_least > COPIED_MEMBER_SPAN
                                         : span_of(&site) > WINDOW_SLACK / 2;
    if (group->members.count && (too_long || (offset - site.aligned_offset) % MIN(size, site.alignment))) return false;
    if (size > site.alignment) {
        site.alignment = size;
        site.aligned_offset = offset;
    }
    if (site.piece_stride % (int32_t)size) return false;
    site.access = MAX(site.access, access_kind(inst));
    group->site = site;
    for (uint32_t i = 0; i < access_size(inst->access) / size; i++)
        VEC_PUSH(e->arena, group->members, access_part(inst, offset, i));
    return true;
}

static RunGroup *new_group(Emitter *e, const Inst *inst, Offset address) {
    RunGroup *group = ARENA_NEW(e->arena, RunGroup);
    Shape shape = emit_shape(e, inst->args[0]);
    /* A scalar access has no mask, so a piece with no active lane must be sent elsewhere, unless there is slack. */
    bool near = has_slack(e, inst) && shape.piece_stride % (int32_t)access_size(inst->access) == 0;
    bool too_far_to_copy = may_be_copied(e, inst) && lane_span(e, shape) > (int64_t)e->lanes * abs(shape.stride);
    *group = (RunGroup){.root = address.root,
                        .shape = shape,
                        .per_piece = shape.kind == SHAPE_PIECES || too_far_to_copy ||
                                     (!shape.stride && shape.piece_stride && !near)};
    if (group->per_piece) shape.piece_stride = 0;
    group->site = (Site){.kind = SITE_RUN,
                         .loc = inst->loc,
                         .space = inst->access.space,
                         .stride = shape.stride,
                         .piece_stride = shape.piece_stride,
                         .piece_lanes = e->shapes.piece_lanes,
                         .reads_all_lanes = may_be_copied(e, inst),
                         .in_loop = inst->block->loop != NULL,
                         .member_least = address.offset,
                         .member_end = address.offset};
    shape_range(&e->shapes, shape, &group->site.lane_least, &group->site.lane_greatest);
    try_to_join(e, group, inst, address.offset);
    return group;
}

/* The groups that later accesses may join. */
typedef struct {
    Map by_root;
    RunGroup *last;
    unsigned count;
} OpenGroups;

static void join_group(Emitter *e, OpenGroups *open, const Inst *inst) {
    Offset address = ir_split_offset(inst->args[0]);
    uint32_t key[] = {address.root ? address.root->id : UINT32_MAX, inst->access.space};
    RunGroup **group = (RunGroup **)map_slot(e->arena, &open->by_root, key, sizeof key);
    if (!*group || !try_to_join(e, *group, inst, address.offset)) {
        *group = new_group(e, inst, address);
        (*group)->copied_before = open->last;
        open->last = *group;
        open->count++;
    }
    e->groups[inst->id] = *group;
}

/* Whether a copy that was made before the instruction might be stale after it, or for it. */
static bool outdates_copies(const Inst *inst, const RunGroup *last) {
    if (!(inst->flags & IR_MEMORY)) return false;
    if (inst->access.order != ORDER_WEAK) return true;
    while (last && last->site.space == SPACE_GLOBAL) last = last->copied_before;
    return inst->op != OP_LOAD && (last || !space_has_window(inst->access.space));
}

void plan_runs(Emitter *e, const Block *block) {
    OpenGroups plain = {0}, copied = {0};
    IR_FOR_EACH_INST(inst, block) {
        /* A fault must not be reported before an effect that the program would have had first. */
        if (inst->flags & IR_EFFECT && !(inst->flags & IR_MEMORY)) plain = copied = (OpenGroups){0};
        if (outdates_copies(inst, copied.last) || copied.count == MOST_COPIED_GROUPS) copied = (OpenGroups){0};
        if (inst->flags & IR_MEMORY && is_run(e, inst)) join_group(e, may_be_copied(e, inst) ? &copied : &plain, inst);
        if (outdates_copies(inst, copied.last)) copied = (OpenGroups){0};
    }
}

Val window_if_in_bounds(Emitter *e, Space space, int64_t least, int64_t end) {
    const Program *program = e->kernel->program;
    if (!space_has_window(space)) return NULL;
    int64_t first = space == SPACE_SHARED ? program->shared_start : 0;
    int64_t limit = space == SPACE_SHARED  ? program->dynamic_shared_start
                    : space == SPACE_PARAM ? program->param_size
                                           : (int64_t)e->kernel->table.local_size * e->lanes;
    if (least < first || end > limit) return NULL;
    if (space == SPACE_LOCAL) return ll_load_fixed(e->l, ll_pointer(e->l), WARP_FIELD(e, local));
    return space == SPACE_SHARED ? BLOCK_POINTER(e, shared) : BLOCK_POINTER(e, params);
}

/* Where the bytes are if the test passes. */
typedef struct {
    Val passes, real;
} Test;

static Test test_slot(Emitter *e, const Site *site, Val slot, Val base) {
    const Llvm *l = e->l;
    /* The rotation turns a misaligned address into a huge count. */
    Val distance = ll_op(l, LLVMSub, base, SLOT_WORD(e, slot, start));
    Val count = LL_MATH(l, "llvm.fshr", distance, distance, ll_i64(l, (uint64_t)__builtin_ctz(site->alignment)));
    return (Test){ll_cmp(l, LLVMIntULT, count, SLOT_WORD(e, slot, limit)),
                  ll_as_pointer(l, ll_op(l, LLVMAdd, base, SLOT_WORD(e, slot, delta)))};
}

static Val bytes_of(const Llvm *l, Val lanes, int32_t stride) {
    return ll_op_imm(l, LLVMMul, ll_resize(l, lanes, 64, false), (uint64_t)stride);
}

/* Shared arrays are short, so idle lanes often lie outside them. Those at the ends of a plain run are left out. */
static Test test_shared(Emitter *e, const RunGroup *group, Val base, bool aligned) {
    const Llvm *l = e->l;
    const Site *site = &group->site;
    Val first = ll_op_imm(l, LLVMAdd, base, (uint64_t)(site->member_least + site->lane_least));
    Val end = ll_op_imm(l, LLVMAdd, base, (uint64_t)(site->member_end + site->lane_greatest));
    if (!group->per_piece && site->stride > 0 && shape_is_one_run(&e->shapes, group->shape)) {
        first = ll_op(l, LLVMAdd, first, bytes_of(l, ll_trailing_zeros(l, e->mask), site->stride));
        end = ll_op(l, LLVMSub, end, bytes_of(l, ll_leading_zeros(l, e->mask), site->stride));
    }
    Val passes = ll_op(l, LLVMAnd, ll_cmp_imm(l, LLVMIntSGE, first, e->kernel->program->shared_start),
                       ll_cmp(l, LLVMIntSLE, end, ll_load_fixed(l, LLVMTypeOf(end), BLOCK_FIELD(e, shared_end))));
    Val odd_bits = ll_op_imm(l, LLVMAnd, ll_op_imm(l, LLVMAdd, base, (uint64_t)site->aligned_offset),
                             aligned ? 0 : site->alignment - 1);
    return (Test){ll_op(l, LLVMAnd, passes, ll_cmp_imm(l, LLVMIntEQ, odd_bits, 0)),
                  ll_at_dynamic(l, BLOCK_POINTER(e, shared), base)};
}

static size_t copy_size(const RunGroup *group) { return align_up((uint64_t)span_of(&group->site), sizeof(uint64_t)); }

static Val room_for_copy(Emitter *e, const RunGroup *group, unsigned piece) {
    size_t offset = piece * copy_size(group);
    for (const RunGroup *other = group->copied_before; other; other = other->copied_before)
        offset += copy_size(other) * (other->per_piece ? e->shapes.pieces : 1);
    return buffer_at(e->l, &e->copies, offset, copy_size(group));
}

static Val ask_unless_passed(Emitter *e, const RunGroup *group, uint32_t site, unsigned piece, Val base, Test test) {
    const Llvm *l = e->l;
    If branch = ll_unless(l, test.passes);
    if (group->site.reads_all_lanes) ll_store(l, WARP_FIELD(e, copy), room_for_copy(e, group, piece));
    Val checked =
        call_cold(e, site, base, ll_op_imm(l, LLVMAnd, e->mask, group->per_piece ? piece_mask(e, piece) : UINT64_MAX));
    checked = ll_as_pointer(l, checked);
    ll_end_if(l, &branch);
    return ll_phi(l, &branch, test.real, checked);
}

static void test_group(Emitter *e, RunGroup *group) {
    Site *site = &group->site;
    uint64_t root_bits = group->root ? maybe_ones(group->root) : 0;
    Range root = group->root && space_has_window(site->space) ? range_of(group->root) : (Range){0};
    bool aligned = (root_bits | (uint64_t)site->aligned_offset) % site->alignment == 0;
    Val window =
        aligned && !site->reads_all_lanes
            ? window_if_in_bounds(e, site->space, root.least + site->member_least, root.greatest + site->member_end)
            : NULL;
    site->members = group->members.items;
    site->member_count = (uint32_t)group->members.count;
    Val slot = group->slot = window || site->space == SPACE_SHARED ? NULL : site_new_slot(e, site);
    uint32_t site_index = window ? 0 : site_add(e, *site);
    for (unsigned i = 0; i < e->shapes.pieces; i++) {
        if (i > 0 && !group->per_piece) {
            group->pointers[i] = ll_at(e->l, group->pointers[0], (int64_t)i * group->shape.piece_stride);
            continue;
        }
        Val base = group->root ? ll_resize(e->l, value_piece(e, group->root, i), 64, true) : ll_i64(e->l, 0);
        group->pointers[i] =
            window ? ll_at_dynamic(e->l, window, base)
                   : ask_unless_passed(e, group, site_index, i, base,
                                       slot ? test_slot(e, site, slot, base) : test_shared(e, group, base, aligned));
    }
}

static void load_scalars(Emitter *e, const Inst *inst, const Val *pointers) {
    const Llvm *l = e->l;
    Access access = inst->access;
    bool ordered = access.order != ORDER_WEAK;
    LLVMTypeRef type = ll_int(l, type_bits(access.element), ordered && access.count > 1 ? access.count : 0);
    Value values[MAX_ELEMENTS] = {0};
    for (unsigned i = 0; i < shape_scalars(&e->shapes, emit_shape(e, inst)); i++) {
        Val whole = NULL;
        for (unsigned k = 0; k < access.count; k++) {
            if (!ordered || k == 0)
                whole = (access.space == SPACE_PARAM ? ll_load_fixed : ll_load)(
                    l, type, ll_at(l, pointers[i], (int64_t)k * type_size(access.element)));
            LLVMSetVolatile(whole, ordered);
            values[k].parts[i] = ll_lanes(whole) ? ll_extract(l, whole, ll_i32(l, k)) : whole;
        }
    }
    for (unsigned k = 0; k < access.count; k++) value_define_element(e, inst, k, values[k]);
}

/* Where lanes store to one place, the last of them wins. */
static void store_scalars(Emitter *e, const Inst *inst, Val pointer, Val lanes) {
    const Llvm *l = e->l;
    Val last = ll_op_imm(l, LLVMXor, ll_leading_zeros(l, lanes), e->lanes - 1);
    Val whole = LLVMGetPoison(ll_int(l, type_bits(inst->access.element), inst->access.count));
    for (uint32_t i = 1; i < inst->arg_count; i++) {
        const Inst *value = inst->args[i];
        Val x = emit_is_uniform(e, value) ? value_scalar(e, value) : ll_extract(l, value_vector(e, value), last);
        whole = inst->access.count > 1 ? LLVMBuildInsertElement(l->builder, whole, x, ll_i32(l, i - 1), "") : x;
    }
    LLVMSetVolatile(ll_store(l, pointer, whole), inst->access.order != ORDER_WEAK);
}

static void store_scalar_pieces(Emitter *e, const Inst *inst, const Val *pointers) {
    for (unsigned i = 0; i < e->shapes.pieces; i++) {
        Val lanes = ll_op_imm(e->l, LLVMAnd, e->mask, piece_mask(e, i));
        If branch = ll_if(e->l, ll_cmp_imm(e->l, LLVMIntEQ, lanes, 0), ODDS_EVEN);
        ll_else(e->l, &branch);
        store_scalars(e, inst, pointers[i], lanes);
        ll_end_if(e->l, &branch);
    }
}

static void move_strided(Emitter *e, const Inst *inst, RunGroup *group, Runs *runs) {
    Shape shape = group->shape;
    Transfer transfer = transfer_begin(e, inst);
    e->kernel->table.prefers_tiles |= !stride_is_dense(inst->access, shape.stride);
    if (shape_is_one_run(&e->shapes, shape)) runs->count = 1;
    int64_t offset = ir_split_offset(inst->args[0]).offset;
    bool new_stream =
        !group->prefetched || llabs(offset - group->prefetched_offset) >= (int64_t)e->lanes * shape.stride;
    runs->prefetches = new_stream && !space_has_window(inst->access.space);
    if (runs->prefetches) {
        group->prefetched = true;
        group->prefetched_offset = offset;
    }
    if (e->streams[inst->id]) runs->slot = group->slot;
    if (stride_is_dense(inst->access, shape.stride)) {
        move_runs(e, &transfer, runs);
    } else {
        Val offsets = lane_offsets(e, shape, 32);
        move_indexed(
            e, &transfer,
            (Indexed){runs->pointers[0], offsets, 0, ll_extract(e->l, offsets, ll_trailing_zeros(e->l, e->mask))});
    }
    transfer_end(e, &transfer);
}

bool lower_run(Emitter *e, const Inst *inst) {
    RunGroup *group = e->groups[inst->id];
    if (!group) return false;
    if (!group->pointers[0]) test_group(e, group);
    Runs runs = {.count = e->shapes.pieces, .stride = group->shape.stride};
    for (unsigned i = 0; i < runs.count; i++)
        runs.pointers[i] = i > 0 && group->pointers[i] == group->pointers[0]
                               ? runs.pointers[0]
                               : ll_at(e->l, group->pointers[i], ir_split_offset(inst->args[0]).offset);
    if (runs.stride)
        move_strided(e, inst, group, &runs);
    else if (inst->op == OP_LOAD)
        load_scalars(e, inst, runs.pointers);
    else if (shape_is_uniform(group->shape))
        store_scalars(e, inst, runs.pointers[0], e->mask);
    else
        store_scalar_pieces(e, inst, runs.pointers);
    return true;
}
