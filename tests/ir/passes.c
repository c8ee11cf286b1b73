/* The IR's passes, on small functions built by hand. */
#include "ir/passes.h"
#include "ir/build.h"
#include "ir/print.h"
#include "ir/validate.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const Access word = {.space = SPACE_GLOBAL, .element = TY_B32, .count = 1};

static int set_up(void **state) {
    Builder *b = *state = must_alloc(sizeof *b);
    b->fn = ir_func(ir_program(must_alloc(sizeof(Arena))), "k");
    b->block = b->fn->blocks.items[0];
    return 0;
}

static int tear_down(void **state) {
    Builder *b = *state;
    Arena *arena = b->fn->program->arena;
    arena_free(arena);
    free(arena);
    free(b);
    return 0;
}

static Inst *special(Builder *b, Special which) { return ir_leaf(b, OP_SPECIAL, TY_B32, which); }

static Inst *element(Builder *b, Inst *index) {
    return ir_binary(b, OP_ADD, ir_leaf(b, OP_SYMBOL, TY_B64, 0),
                     ir_binary_imm(b, OP_SHL, ir_resize(b, TY_B64, index, true), 2));
}

static Inst *load(Builder *b, Inst *address) {
    Inst *value;
    return ir_load(b, word, address, &value);
}

/* Ends the function with a store of the value, and returns that. */
static Inst *finish(Builder *b, Inst *address, Inst *value) {
    Inst *store = ir_store(b, word, address, &value);
    ir_emit(b, OP_EXIT, TY_VOID, 0, NULL);
    assert_null(ir_validate(b->fn, false));
    ir_normalize(b->fn);
    assert_null(ir_validate(b->fn, true));
    return store;
}

static Shapes shapes_in(Builder *b, Dim3 block, unsigned piece_lanes) {
    ir_map_threads(b->fn, block, false);
    ir_clean_up(b->fn);
    ir_close_loops(b->fn);
    assert_null(ir_validate(b->fn, true));
    return ir_find_shapes(b->fn, piece_lanes, false);
}

static unsigned count(const Func *fn, Op op) {
    unsigned found = 0;
    IR_FOR_EACH(inst, fn) found += inst->op == op;
    return found;
}

static void the_text_form_shows_simplified_arithmetic(void **state) {
    Builder *b = *state;
    Inst *index = ir_binary_imm(b, OP_OR, ir_binary_imm(b, OP_SHL, special(b, SPECIAL_LANE), 1), 1);
    finish(b, ir_leaf(b, OP_SYMBOL, TY_B64, 0), ir_binary_imm(b, OP_MUL, index, 3));
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    ir_print(out, b->fn, NULL);
    fclose(out);
    assert_non_null(strstr(text, "= mul.b32 %0, 6\n"));
    assert_non_null(strstr(text, ", 3\n  store.global.b32 "));
    free(text);
}

static void the_validator_names_the_instruction(void **state) {
    Builder *b = *state;
    ir_binary(b, OP_ADD, ir_const(b, TY_B32, 1), ir_const(b, TY_B64, 2));
    ir_emit(b, OP_EXIT, TY_VOID, 0, NULL);
    assert_string_equal(ir_validate(b->fn, false), "an operand has the wrong type in `%2 = add.b32 1, 2` of k");
}

static void a_loop_with_two_entries_gets_one_header(void **state) {
    Builder *b = *state;
    Block *first = ir_block(b->fn), *second = ir_block(b->fn), *done = ir_block(b->fn);
    Inst *address = element(b, special(b, SPECIAL_TID_X));
    ir_branch(b, ir_binary_imm(b, OP_EQ, load(b, address), 0), first, second);
    b->block = first;
    ir_store(b, word, address, (Inst *[]){ir_const(b, TY_B32, 1)});
    ir_jump(b, second);
    b->block = second;
    ir_branch(b, ir_binary_imm(b, OP_EQ, load(b, address), 2), done, first);
    b->block = done;
    finish(b, address, ir_const(b, TY_B32, 3));

    unsigned back_edges = 0;
    IR_FOR_EACH_BLOCK(block, b->fn)
        for (unsigned i = 0; i < block->successor_count; i++) {
            if (block->successors[i]->index > block->index) continue;
            assert_ptr_equal(block, block->loop->latch);
            assert_true(block_dominates(block->loop->header, first) && block_dominates(block->loop->header, second));
            back_edges++;
        }
    assert_int_equal(back_edges, 1);
}

static void a_warp_over_two_rows_is_two_runs(void **state) {
    Builder *b = *state;
    Inst *row = ir_binary(b, OP_MUL, special(b, SPECIAL_TID_Y), special(b, SPECIAL_NCTAID_X));
    const Inst *store =
        finish(b, element(b, ir_binary(b, OP_ADD, row, special(b, SPECIAL_TID_X))), special(b, SPECIAL_CTAID_X));
    Shapes shapes = shapes_in(b, (Dim3){16, 16, 1}, 16);
    assert_int_equal(shape_of(&shapes, store->args[0]).kind, SHAPE_PIECES);
    assert_int_equal(shape_of(&shapes, store->args[0]).stride, 4);
    assert_true(shape_is_uniform(shape_of(&shapes, store->args[1])));
}

/* for (n = 0; n != limit; n++); and then stores n. */
static const Inst *count_to(Builder *b, Inst *limit, Inst **inside) {
    Block *loop = ir_block(b->fn), *done = ir_block(b->fn);
    uint32_t counter = ir_variable(b->fn, TY_B32);
    ir_jump(b, loop);
    b->block = loop;
    *inside = ir_binary_imm(b, OP_ADD, ir_get(b, counter), 1);
    ir_set(b, counter, *inside);
    ir_branch(b, ir_binary(b, OP_EQ, *inside, limit), done, loop);
    b->block = done;
    return finish(b, ir_leaf(b, OP_SYMBOL, TY_B64, 0), ir_get(b, counter));
}

static void a_counter_varies_only_after_a_divergent_loop(void **state) {
    Builder *b = *state;
    Inst *inside;
    const Inst *store = count_to(b, special(b, SPECIAL_TID_X), &inside);
    Shapes shapes = shapes_in(b, (Dim3){64, 1, 1}, WARP_LANES);
    assert_true(shape_is_uniform(shape_of(&shapes, inside)));
    assert_int_equal(shape_of(&shapes, store->args[1]).kind, SHAPE_VARYING);
    assert_false(ir_mark_polling_loops(b->fn));
}

static void a_counter_stays_uniform_after_a_uniform_loop(void **state) {
    Builder *b = *state;
    Inst *inside;
    const Inst *store = count_to(b, special(b, SPECIAL_CTAID_X), &inside);
    Shapes shapes = shapes_in(b, (Dim3){64, 1, 1}, WARP_LANES);
    assert_true(shape_is_uniform(shape_of(&shapes, store->args[1])));
}

static void a_loop_on_a_volatile_load_polls(void **state) {
    Builder *b = *state;
    Block *loop = ir_block(b->fn), *done = ir_block(b->fn);
    Access flag = word;
    flag.order = ORDER_VOLATILE;
    Inst *address = ir_leaf(b, OP_SYMBOL, TY_B64, 0), *value;
    ir_jump(b, loop);
    b->block = loop;
    ir_load(b, flag, address, &value);
    ir_branch(b, ir_binary_imm(b, OP_EQ, value, 0), loop, done);
    b->block = done;
    finish(b, address, value);
    assert_true(ir_mark_polling_loops(b->fn));
    assert_int_equal(count(b->fn, OP_YIELD), 1);
}

static void rows_merge_only_at_the_width_that_the_index_assumes(void **state) {
    Builder *b = *state;
    Inst *x =
        ir_binary(b, OP_ADD, ir_binary_imm(b, OP_MUL, special(b, SPECIAL_CTAID_X), 48), special(b, SPECIAL_TID_X));
    finish(b, element(b, x), x);
    assert_true(ir_rows_can_merge(b->fn->program, 48));
    assert_false(ir_rows_can_merge(b->fn->program, 32));
}

static void neighbouring_loads_combine_but_not_past_a_store(void **state) {
    Builder *b = *state;
    Inst *row = element(b, load(b, element(b, special(b, SPECIAL_TID_X)))), *sum = load(b, row);
    for (uint64_t k = 1; k < 4; k++) {
        if (k == 2) ir_store(b, word, ir_binary_imm(b, OP_ADD, row, 8), &sum);
        sum = ir_binary(b, OP_ADD, sum, load(b, ir_binary_imm(b, OP_ADD, row, 4 * k)));
    }
    finish(b, row, sum);
    Shapes shapes = shapes_in(b, (Dim3){32, 1, 1}, WARP_LANES);
    ir_combine_accesses(b->fn, &shapes);
    assert_null(ir_validate(b->fn, true));
    assert_int_equal(count(b->fn, OP_LOAD), 3);
    assert_int_equal(count(b->fn, OP_RESULT), 4);
}

static void a_nan_is_fixed_once_where_it_is_stored(void **state) {
    Builder *b = *state;
    Inst *address = ir_leaf(b, OP_SYMBOL, TY_B64, 0), *x = load(b, address);
    const Inst *store = finish(b, address, ir_binary(b, OP_FDIV, ir_binary(b, OP_FSUB, x, x), x));
    ir_canonicalize_nans(b->fn);
    assert_int_equal(count(b->fn, OP_SELECT), 1);
    assert_true(ir_is_const(store->args[1]->args[1], 0x7fffffff));
}

static void a_thread_index_settles_a_trip_count(void **state) {
    Builder *b = *state;
    Inst *left = ir_binary(b, OP_SUB, ir_const(b, TY_B32, 15), special(b, SPECIAL_TID_Y));
    const Inst *store = finish(b, ir_leaf(b, OP_SYMBOL, TY_B64, 0), ir_binary_imm(b, OP_SHR_U, left, 3));
    shapes_in(b, (Dim3){32, 8, 1}, 32);
    assert_true(ir_is_const(store->args[1], 1));
}

static void a_sum_of_bytes_takes_16_bits_but_their_product_does_not(void **state) {
    Builder *b = *state;
    Inst *address = element(b, special(b, SPECIAL_TID_X)), *sum = ir_const(b, TY_B32, 0), *byte;
    for (uint64_t i = 0; i < 4; i++) {
        ir_load(b, (Access){.space = SPACE_GLOBAL, .element = TY_B8, .count = 1}, ir_binary_imm(b, OP_ADD, address, i),
                &byte);
        sum = ir_binary(b, OP_SUB, ir_resize(b, TY_B32, byte, false), sum);
    }
    const Inst *store = finish(b, address, ir_binary(b, OP_MUL, sum, sum));
    Shapes shapes = shapes_in(b, (Dim3){32, 1, 1}, 32);
    ir_narrow_integers(b->fn, &shapes);
    ir_clean_up(b->fn);
    const Inst *product = store->args[1];
    assert_int_equal(product->op, OP_MUL);
    assert_int_equal(product->args[0]->op, OP_SEXT);
    assert_int_equal(product->args[0]->args[0]->type, TY_B16);
}

/* for (gap = 128; gap != 0; gap /= 2) { if (t < gap) store; barrier; } */
static void only_a_reductions_first_barriers_concern_other_warps(void **state) {
    Builder *b = *state;
    Block *test = ir_block(b->fn), *add = ir_block(b->fn), *wait = ir_block(b->fn), *done = ir_block(b->fn);
    uint32_t gap = ir_variable(b->fn, TY_B32);
    Inst *thread = special(b, SPECIAL_TID_X), *zero = ir_const(b, TY_B32, 0);
    ir_set(b, gap, ir_const(b, TY_B32, 128));
    ir_jump(b, test);
    b->block = test;
    ir_branch(b, ir_binary(b, OP_LT_U, thread, ir_get(b, gap)), add, wait);
    b->block = add;
    ir_store(b, word, element(b, thread), &thread);
    ir_jump(b, wait);
    b->block = wait;
    ir_emit(b, OP_BARRIER, TY_B32, 3, (Inst *[]){zero, zero, ir_const(b, TY_PRED, 0)});
    ir_set(b, gap, ir_binary_imm(b, OP_SHR_U, ir_get(b, gap), 1));
    ir_branch(b, ir_binary(b, OP_NE, ir_get(b, gap), zero), test, done);
    b->block = done;
    finish(b, element(b, thread), zero);
    ir_unroll_loops(b->fn);
    assert_null(ir_validate(b->fn, true));
    ir_single_out_first_warp(b->fn);

    char needed[16] = {0};
    size_t barriers = 0;
    IR_FOR_EACH(inst, b->fn)
        if (inst->op == OP_BARRIER) needed[barriers++] = inst->flags & IR_ONE_WARP ? '-' : 'y';
    assert_string_equal(needed, "yy-----y");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(the_text_form_shows_simplified_arithmetic),
        TEST(the_validator_names_the_instruction),
        TEST(a_loop_with_two_entries_gets_one_header),
        TEST(a_warp_over_two_rows_is_two_runs),
        TEST(a_counter_varies_only_after_a_divergent_loop),
        TEST(a_counter_stays_uniform_after_a_uniform_loop),
        TEST(a_loop_on_a_volatile_load_polls),
        TEST(rows_merge_only_at_the_width_that_the_index_assumes),
        TEST(neighbouring_loads_combine_but_not_past_a_store),
        TEST(a_nan_is_fixed_once_where_it_is_stored),
        TEST(a_thread_index_settles_a_trip_count),
        TEST(a_sum_of_bytes_takes_16_bits_but_their_product_does_not),
        TEST(only_a_reductions_first_barriers_concern_other_warps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
