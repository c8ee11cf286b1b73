/* Combines scalar accesses to neighbouring addresses into one vector access.
 *
 * Where lanes are far apart (a row or a struct for each thread), the cost is one trip to memory for each lane, however
 * much it brings. Unrolled loops and struct fields offer several neighbours at once. Loads move up to the first of them
 * and stores down to the last, never past anything that might touch the same memory. */
#include "base/map.h"
#include "ir/build.h"
#include "ir/passes.h"

#include <stdlib.h>

enum { WIDEST = 16, MOST_SCATTERED_ELEMENTS = 8, MOST_ELEMENTS = 16 };

typedef struct {
    Inst *inst;
    Shape shape; /* of its address */
    int64_t offset;
    size_t order;
} Member;

typedef VEC(Member) Family;

/* Loads, or stores, of one space that may be reordered among themselves. */
typedef struct {
    Map by_root;
    VEC(Family *) families;
    size_t count;
    Op op;
} Window;

static bool lanes_are_apart(const Inst *inst, const Shapes *shapes) {
    Shape shape = shape_of(shapes, inst->args[0]);
    return shape.kind == SHAPE_VARYING || (unsigned)abs(shape.stride) > access_size(inst->access);
}

static bool is_candidate(const Inst *inst, const Shapes *shapes) {
    return inst->op != OP_ATOMIC && inst->access.count == 1 && inst->access.order == ORDER_WEAK &&
           (inst->access.space == SPACE_GLOBAL || inst->access.space == SPACE_SHARED) && lanes_are_apart(inst, shapes);
}

static void combine(Func *fn, const Member *members, unsigned count) {
    bool loads = members->inst->op == OP_LOAD;
    const Member *anchor = members;
    const SourceLoc **locs = ARENA_ARRAY(fn->program->arena, const SourceLoc *, count);
    Inst *values[MOST_ELEMENTS];
    for (unsigned i = 0; i < count; i++) {
        if ((members[i].order < anchor->order) == loads) anchor = &members[i];
        locs[i] = members[i].inst->loc;
        if (!loads) values[i] = members[i].inst->args[1];
    }
    Builder b = ir_before(fn, anchor->inst);
    Access access = anchor->inst->access;
    access.count = (uint8_t)count;
    access.element_locs = locs;
    Inst *address = ir_binary_imm(&b, OP_ADD, anchor->inst->args[0], (uint64_t)(members->offset - anchor->offset));
    if (loads)
        ir_load(&b, access, address, values);
    else
        ir_store(&b, access, address, values);
    for (unsigned i = 0; i < count; i++) ir_replace(members[i].inst, loads ? values[i] : NULL);
}

static int by_offset(const void *a, const void *b) {
    const Member *x = a, *y = b;
    return (x->offset > y->offset) - (x->offset < y->offset);
}

/* How many of that many neighbours one access can take. */
static size_t usable_count(const Inst *inst, Shape shape, size_t neighbours) {
    size_t size = access_size(inst->access), step = (size_t)abs(shape.stride) / size;
    if (shape.kind != SHAPE_VARYING && step <= MOST_ELEMENTS && neighbours > step / MOST_SCATTERED_ELEMENTS)
        return MIN(neighbours, step);
    size_t count = MIN(neighbours, MIN(WIDEST / size, MOST_SCATTERED_ELEMENTS));
    /* A load may read a little too much. */
    while (!is_power_of_two(count) && !(count == 3 && inst->op == OP_LOAD)) count--;
    return count;
}

static void combine_family(Func *fn, Family family) {
    qsort(family.items, family.count, sizeof(Member), by_offset);
    unsigned size = access_size(family.items->inst->access);
    for (size_t i = 1; family.items->inst->op == OP_STORE && i < family.count; i++)
        if (family.items[i].offset - family.items[i - 1].offset < size) return;
    for (size_t first = 0, count; first < family.count; first += count) {
        const Member *run = family.items + first;
        count = 1;
        while (first + count < family.count && count < MOST_ELEMENTS &&
               run[count].offset == run->offset + (int64_t)(count * size))
            count++;
        count = usable_count(run->inst, run->shape, count);
        if (count > 1) combine(fn, run, (unsigned)count);
    }
}

static void close_window(Func *fn, Window *window) {
    VEC_FOR_EACH(family, window->families) combine_family(fn, **family);
    *window = (Window){0};
}

static void admit(Func *fn, Window *window, Inst *inst, const Shapes *shapes) {
    Arena *arena = fn->program->arena;
    Offset address = ir_split_offset(inst->args[0]);
    uint32_t key[] = {address.root ? address.root->id : UINT32_MAX, inst->access.element};
    /* Stores through different roots may overlap. */
    if (window->op != inst->op || (inst->op == OP_STORE && !map_get(&window->by_root, key, sizeof key)))
        close_window(fn, window);
    window->op = inst->op;
    Family **family = (Family **)map_slot(arena, &window->by_root, key, sizeof key);
    if (!*family) VEC_PUSH(arena, window->families, *family = ARENA_NEW(arena, Family));
    VEC_PUSH(arena, **family, (Member){inst, shape_of(shapes, inst->args[0]), address.offset, window->count++});
}

/* Whether the window's accesses cannot move past the instruction. */
static bool is_obstacle(const Inst *inst, const Window *window, Space space) {
    if (!(inst->flags & IR_MEMORY))
        return inst->flags & (IR_EFFECT | IR_POLLS) || (inst->op == OP_ROUTINE && !(inst->flags & IR_PURE));
    if (inst->access.order != ORDER_WEAK || inst->op == OP_ATOMIC) return true;
    if (inst->access.constant || (inst->access.space != space && inst->access.space != SPACE_GENERIC)) return false;
    return inst->op == OP_STORE || window->op == OP_STORE;
}

void ir_combine_accesses(Func *fn, const Shapes *shapes) {
    uint32_t original_limit = fn->inst_limit;
    for (Space space = SPACE_GLOBAL; space <= SPACE_SHARED; space++) {
        Window window = {0};
        IR_FOR_EACH(inst, fn) {
            bool known = inst->flags & IR_MEMORY && inst->id < original_limit && inst->access.space == space;
            if (known && is_candidate(inst, shapes))
                admit(fn, &window, inst, shapes);
            else if (is_obstacle(inst, &window, space))
                close_window(fn, &window);
        }
    }
    ir_apply_replacements(fn);
}
