/* Chooses how to make an access whose addresses have no known pattern. Indices that look as if they may be consecutive,
 * such as clamped ones, or near each other, are tested for that at run time. */
#include "codegen/index_kind.h"
#include "codegen/lower.h"
#include "codegen/nearby.h"

void move_each_lane(Emitter *e, Transfer *transfer) {
    Site site = lanes_site(e, transfer->inst);
    site_new_slot(e, &site);
    move_by_runtime(e, transfer, site, address_take_apart(e, transfer->inst).lanes, false);
}

static LaneAddresses already_checked(const Emitter *e, const Checked *checked) {
    return (LaneAddresses){ll_i64(e->l, 0), real_addresses(e, checked->pointer, checked->index, checked->shift),
                           INDEX_CHECKED, 1};
}

static void move_scattered(Emitter *e, Transfer *transfer, const Checked *checked) {
    if (can_move_indexed(e, transfer->inst))
        move_indexed(e, transfer, checked->pointer, checked->index, checked->shift);
    else
        move_by_runtime(e, transfer, lanes_site(e, transfer->inst), already_checked(e, checked), false);
}

/* Small local memory has a constant size, so its check needs no slot. */
static void check_and_move_in_frame(Emitter *e, Transfer *transfer) {
    enum { WORD_BITS = 2 };
    const Llvm *l = e->l;
    Val positions = value_vector(e, transfer->inst->args[0]);
    Val words = LL_MATH(l, "llvm.fshr", positions, positions, ll_like(positions, WORD_BITS));
    If fault = ll_unless(l, all_active(e, ll_cmp_imm(l, LLVMIntULT, words,
                                                     (uint64_t)e->kernel->table.local_size * e->lanes >> WORD_BITS)));
    Site site = lanes_site(e, transfer->inst);
    Transfer reported = *transfer;
    site_new_slot(e, &site);
    move_by_runtime(e, &reported, site, (LaneAddresses){ll_i64(l, 0), positions, INDEX_SIGNED, 1}, true);
    ll_end_if(l, &fault);
    move_in_small_frame(e, transfer, ll_load_fixed(l, ll_pointer(l), WARP_FIELD(e, local)), positions);
}

static void gather_the_rest(Emitter *e, Transfer *transfer, const Checked *checked, Val lanes) {
    Transfer rest = {.inst = transfer->inst, .sparse = true};
    Val all_lanes = e->mask;
    e->mask = lanes;
    move_scattered(e, &rest, checked);
    e->mask = all_lanes;
    for (unsigned k = 0; k < transfer->inst->access.count; k++)
        transfer->elements[k] = blend_lanes(e, lanes, rest.elements[k], transfer->elements[k]);
}

/* `far_lanes` is NULL, or those that load_nearby has left. */
static void scatter_or_ask(Emitter *e, Transfer *transfer, const Address *address, const Checked *checked, Site site,
                           Val far_lanes) {
    Transfer missed = *transfer;
    If branch = address->proven ? (If){0} : ll_if(e->l, lanes_are_valid(e, checked), ODDS_NEARLY_ALWAYS);
    if (far_lanes)
        gather_the_rest(e, transfer, checked, far_lanes);
    else
        move_scattered(e, transfer, checked);
    if (address->proven) return;
    ll_else(e->l, &branch);
    move_by_runtime(e, &missed, site, address->lanes, true);
    ll_end_if(e->l, &branch);
    transfer_merge(e, &branch, transfer, &missed);
}

static void check_each_lane(Emitter *e, Transfer *transfer, const Address *address, Site site, Val slot) {
    Checked checked = check_lanes(e, address, slot, site.alignment);
    if (!can_load_nearby(e, transfer->inst) || !guess_index(e, transfer->inst).nearby) {
        scatter_or_ask(e, transfer, address, &checked, site, NULL);
        return;
    }
    Val far_lanes = load_nearby(e, transfer, &checked);
    Transfer completed = *transfer;
    If branch = ll_if(e->l, ll_cmp_imm(e->l, LLVMIntEQ, far_lanes, 0), ODDS_EVEN);
    ll_else(e->l, &branch);
    scatter_or_ask(e, &completed, address, &checked, site, far_lanes);
    ll_end_if(e->l, &branch);
    transfer_merge(e, &branch, transfer, &completed);
}

/* The table may be shorter than its index allows, and then the lanes are checked after all. */
static void check_whole_table(Emitter *e, Transfer *transfer, const Address *address, Site site, Val slot) {
    const Llvm *l = e->l;
    const LaneAddresses *lanes = &address->lanes;
    Transfer gathered = *transfer;
    If branch = ll_if(l, slot_holds(e, slot, lanes->base, address->index_bits * lanes->scale, site.alignment),
                      ODDS_NEARLY_ALWAYS);
    look_up_in_registers(e, transfer, slot_translate(e, slot, lanes->base), lanes, address->index_bits);
    ll_else(l, &branch);
    if (address->index_bits & (address->index_bits + 1))
        move_by_runtime(e, &gathered, site, *lanes, true);
    else
        check_each_lane(e, &gathered, address, site, slot);
    ll_end_if(l, &branch);
    transfer_merge(e, &branch, transfer, &gathered);
}

/* Whether each piece's active lanes follow on from its first lane. Fills in the address of each first lane. */
static Val is_consecutive(Emitter *e, const LaneAddresses *lanes, unsigned size, Val *firsts) {
    const Llvm *l = e->l;
    unsigned piece_lanes = e->shapes.piece_lanes, step = size / lanes->scale;
    Val splats[MAX_PIECES], sound = ll_const(ll_int(l, 1, 0), true);
    for (unsigned i = 0; i < e->shapes.pieces; i++) {
        Val first = ll_extract(l, lanes->index, ll_i32(l, (uint64_t)i * piece_lanes));
        splats[i] = ll_splat(l, first, piece_lanes);
        firsts[i] = ll_op(l, LLVMAdd, lanes->base, ll_op_imm(l, LLVMMul, ll_resize(l, first, 64, true), lanes->scale));
        /* Indices that wrap only seem consecutive. */
        if (lanes->form != INDEX_WIDE)
            sound = ll_op(l, LLVMAnd, sound,
                          ll_cmp_imm(l, lanes->form == INDEX_SIGNED ? LLVMIntSLE : LLVMIntULE, first,
                                     INT32_MAX - piece_lanes * step));
    }
    Val steps = lane_offsets(e, (Shape){.kind = SHAPE_PIECES, .stride = (int32_t)step}, ll_bits(lanes->index));
    Val expected = ll_op(l, LLVMAdd, ll_concat(l, splats, e->shapes.pieces), steps);
    return ll_op(l, LLVMAnd, sound, all_active(e, ll_cmp(l, LLVMIntEQ, lanes->index, expected)));
}

static void try_consecutive(Emitter *e, Transfer *transfer, const Address *address, Site site, Val slot) {
    const Llvm *l = e->l;
    unsigned size = access_size(transfer->inst->access);
    Val firsts[MAX_PIECES], valid = is_consecutive(e, &address->lanes, size, firsts);
    Runs runs = {.count = e->shapes.pieces, .stride = size};
    for (unsigned i = 0; i < runs.count; i++) {
        uint64_t reach = (uint64_t)(e->shapes.piece_lanes - 1) * size;
        if (!address->proven) valid = ll_op(l, LLVMAnd, valid, slot_holds(e, slot, firsts[i], reach, site.alignment));
        runs.pointers[i] = address->proven ? ll_at_dynamic(l, BLOCK_POINTER(e, shared), firsts[i])
                                           : slot_translate(e, slot, firsts[i]);
    }
    Transfer scattered = *transfer;
    If branch = ll_if(l, valid, ODDS_MOSTLY);
    if (!space_has_window(site.space)) prefetch_runs(e, &runs, site.access);
    move_runs(e, transfer, &runs);
    ll_else(l, &branch);
    check_each_lane(e, &scattered, address, site, slot);
    ll_end_if(l, &branch);
    transfer_merge(e, &branch, transfer, &scattered);
}

static void check_and_move(Emitter *e, Transfer *transfer) {
    const Inst *inst = transfer->inst;
    Address address = address_take_apart(e, inst);
    unsigned size = access_size(inst->access);
    bool may_be_consecutive = size % address.lanes.scale == 0 && guess_index(e, inst).consecutive;
    bool is_table = !may_be_consecutive && fits_in_registers(e, inst, address.index_bits, address.lanes.scale);

    e->kernel->table.prefers_tiles |= !may_be_consecutive && !is_table && !space_has_window(inst->access.space);
    Site site = lanes_site(e, inst);
    Val slot = address.proven ? NULL : site_new_slot(e, &site);
    if (address.proven && is_table)
        look_up_in_registers(e, transfer, address.proven, &address.lanes, address.index_bits);
    else if (is_table)
        check_whole_table(e, transfer, &address, site, slot);
    else if (may_be_consecutive)
        try_consecutive(e, transfer, &address, site, slot);
    else
        check_each_lane(e, transfer, &address, site, slot);
}

/* Combines integer updates of one address whose old values nobody wants. Returns the lanes left to act. */
static Val combine_updates(Emitter *e, Transfer *transfer) {
    static const struct {
        const char *reduction;
        bool from_ones, flip_sign; /* how to make its identity */
    } ways[] = {
        [ATOMIC_ADD] = {"add", false, false},    [ATOMIC_MIN_S] = {"smin", true, true},
        [ATOMIC_MIN_U] = {"umin", true, false},  [ATOMIC_MAX_S] = {"smax", false, true},
        [ATOMIC_MAX_U] = {"umax", false, false}, [ATOMIC_AND] = {"and", true, false},
        [ATOMIC_OR] = {"or", false, false},      [ATOMIC_XOR] = {"xor", false, false},
    };
    const Llvm *l = e->l;
    const Inst *inst = transfer->inst;
    if (inst->op != OP_ATOMIC || inst->imm >= COUNT_OF(ways) || e->uses[inst->id] ||
        !emit_is_uniform(e, inst->args[0]) || inst->access.space == SPACE_GENERIC)
        return e->mask;
    uint64_t sign = ways[inst->imm].flip_sign ? UINT64_C(1) << (type_bits(inst->type) - 1) : 0;
    uint64_t identity = ways[inst->imm].from_ones ? ~sign : sign;
    Val updates = blend_lanes(e, e->mask, transfer->elements[0], ll_like(transfer->elements[0], identity));
    Val total = LL_MATH(l, arena_format(e->arena, "llvm.vector.reduce.%s", ways[inst->imm].reduction), updates);
    transfer->elements[0] = ll_splat(l, total, e->lanes);
    return ll_op(l, LLVMAnd, e->mask, LLVMBuildNeg(l->builder, e->mask, ""));
}

void lower_gather(Emitter *e, const Inst *inst) {
    Transfer transfer = transfer_begin(e, inst);
    Val all_lanes = e->mask;
    e->mask = combine_updates(e, &transfer);
    bool may_be_local = inst->access.space == SPACE_GENERIC && e->kernel->generic_may_be_local;
    if (frame_fits_in_registers(e, inst))
        check_and_move_in_frame(e, &transfer);
    else if (!may_be_local)
        check_and_move(e, &transfer);
    else
        move_each_lane(e, &transfer);
    e->mask = all_lanes;
    transfer_end(e, &transfer);
}
