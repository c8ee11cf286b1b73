/* Chooses how many threads run side by side.
 *
 * A kernel that cannot see its warps may run two of them in one vector. That halves the scalar work and the stack
 * switches for each thread, and gives the processor independent chains to overlap. That holds while the values that
 * are live together about fit the registers. */
#include "codegen/plan.h"
#include "ir/passes.h"

enum { AVX512_REGISTER_BYTES = 32 * 64, AVX2_REGISTER_BYTES = 16 * 32 };
/* Doubling the width doubles the code, which only small kernels repay. */
enum { LARGEST_WIDE_KERNEL = 1200 };

static bool sees_warps(const Inst *inst) {
    if (inst->op == OP_SPECIAL) return inst->imm == SPECIAL_LANE || inst->imm == SPECIAL_WARP;

    if (inst->op == OP_BARRIER)
        return !ir_is_const(inst->args[0], 0) || !ir_is_const(inst->args[1], 0) || !ir_is_const(inst->args[2], 0);
    return inst->op == OP_ROUTINE || ir_meets_other_lanes(inst);
}

static unsigned depth_of(const Block *block) {
    unsigned depth = 0;
    for (const Loop *loop = block->loop; loop; loop = loop->parent) depth++;
    return depth;
}

/* The most bytes of varying values that a thread holds at once in the deepest blocks. Lifetimes are taken as intervals,
 * and a value that a loop only reads can stay in memory. */
static unsigned bytes_in_flight(const Func *fn, const Shapes *shapes) {
    uint32_t *position = IR_INST_TABLE(fn, uint32_t), *last_use = IR_INST_TABLE(fn, uint32_t), count = 0;
    int *change = ARENA_ARRAY(fn->program->arena, int, fn->inst_limit + 1);
    unsigned deepest = 0;
    IR_FOR_EACH(inst, fn) position[inst->id] = count++;
    IR_FOR_EACH(user, fn) {
        deepest = MAX(deepest, depth_of(user->block));
        for (uint32_t i = 0; i < user->arg_count; i++) {
            const Inst *place = user->op == OP_PHI ? user->block->predecessors.items[i]->last : user;
            if (user->args[i]->block->loop == place->block->loop)
                last_use[user->args[i]->id] = MAX(last_use[user->args[i]->id], position[place->id]);
        }
    }
    IR_FOR_EACH(inst, fn) {
        if (inst->type < TY_B8 || inst->type > TY_B64 || shape_of(shapes, inst).kind != SHAPE_VARYING ||
            last_use[inst->id] <= position[inst->id])
            continue;
        change[position[inst->id]] += (int)type_size(inst->type);
        change[last_use[inst->id]] -= (int)type_size(inst->type);
    }
    int live = 0, most = 0;
    IR_FOR_EACH(inst, fn) {
        live += change[position[inst->id]];
        if (depth_of(inst->block) == deepest) most = MAX(most, live);
    }
    return (unsigned)most;
}

unsigned plan_width(const Kernel *kernel) {
    const KernelTable *table = &kernel->table;
    const Func *fn = kernel->program->functions.items[0];
    uint64_t threads = dim3_volume(kernel->block);
    if (table->info.variant.mode != MODE_RUN || table->polls || !threads || kernel->program->functions.count > 1)
        return WARP_LANES;
    IR_FOR_EACH(inst, fn)
        if (sees_warps(inst)) return WARP_LANES;
    /* A volume's rows are short. */
    bool wide_fills = table->schedule == SCHEDULE_ROWS ? kernel->block.z == 1 : threads % MAX_LANES == 0;
    Shapes shapes = ir_find_shapes(fn, WARP_LANES, kernel->generic_may_be_local);
    unsigned bytes = bytes_in_flight(fn, &shapes),
             registers = kernel->target->avx512 ? AVX512_REGISTER_BYTES : AVX2_REGISTER_BYTES;

    return wide_fills && 4 * bytes * MAX_LANES <= 5 * registers && ir_size(fn) <= LARGEST_WIDE_KERNEL ? MAX_LANES
                                                                                                      : WARP_LANES;
}
