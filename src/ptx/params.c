/* Parameters of device functions. They are IR variables of 32 bits, unless their address is taken. */
#include "ptx/translator.h"

enum { WORD_SIZE = sizeof(uint32_t) };

static Place frame_place(Translator *t, Home home) {
    return (Place){.space = SPACE_LOCAL, .address = frame_address(t, home.start)};
}

/* The largest piece of a value at that offset that stays in one word. */
static Type piece_type(uint32_t offset, Type type) {
    return type_of_bits(8U << __builtin_ctz(offset | type_size(type) | WORD_SIZE));
}

Inst *param_read(Translator *t, const Declaration *param, uint32_t offset, Type type) {
    Home home = t->instance->homes[param->index];
    Type piece = piece_type(offset, type);
    Inst *pieces[sizeof(uint64_t)];
    unsigned count = type_size(type) / type_size(piece);
    for (unsigned i = 0; i < count; i++, offset += type_size(piece)) {
        if (home.kind == HOME_FRAME)
            pieces[i] = place_load(t, frame_place(t, home), word(t, offset), piece);
        else
            pieces[i] = piece_of(t, ir_get(&t->b, home.start + offset / WORD_SIZE), piece,
                                 offset % WORD_SIZE / type_size(piece));
    }
    return pieces_join(t, pieces, count);
}

static void write_piece(Translator *t, Home home, uint32_t offset, Inst *piece) {
    if (home.kind == HOME_FRAME) {
        place_store(t, frame_place(t, home), word(t, offset), piece);
        return;
    }
    uint32_t variable = home.start + offset / WORD_SIZE;
    if (piece->type != TY_B32)
        piece = with_field(t, ir_get(&t->b, variable), offset % WORD_SIZE * 8, type_bits(piece->type),
                           resize(t, TY_B32, piece));
    ir_set(&t->b, variable, piece);
}

void param_write(Translator *t, const Declaration *param, uint32_t offset, Inst *value) {
    Type piece = piece_type(offset, value->type);
    for (unsigned i = 0; i < type_size(value->type) / type_size(piece); i++)
        write_piece(t, t->instance->homes[param->index], offset + i * type_size(piece), piece_of(t, value, piece, i));
}

/* NULL if the value is passed in registers, or is a constant. */
static const Declaration *passed_param(Translator *t, const Operand *operand, const Declaration *formal) {
    if (operand->kind != OPERAND_SYMBOL || operand->symbol->storage != STORAGE_PARAM) {
        bool fills_words = formal->vector == 1 || formal->type->bits >= 32;
        if (formal->unsized || formal->size != MAX(formal->vector * formal->type->bits / 8, 1) || !fills_words)
            JOB_INVALID(t->job, operand->token,
                        "an array, or a vector of narrow values, must be passed in a `.param` variable");
        return NULL;
    }
    if (t->instance->homes[operand->symbol->index].kind == HOME_KERNEL_PARAM)
        JOB_INVALID(t->job, operand->token, "a kernel's parameter must be loaded before it is passed on");
    if (!formal->unsized && declaration_words(operand->symbol) != declaration_words(formal))
        JOB_INVALID(t->job, operand->token, "`%s` has %u bytes, but the function is declared with %u",
                    operand->symbol->name, (unsigned)operand->symbol->size, (unsigned)formal->size);
    return operand->symbol;
}

static const Operand *vector_element(Translator *t, const Operand *operand, const Declaration *formal, uint32_t index) {
    return formal->vector == 1 ? operand : operand_item(t, operand, index, formal->vector);
}

/* The variable arguments of a call go to the frame. Returns their address. */
static Inst *copy_to_frame(Translator *t, const Declaration *param) {
    Home copy = {HOME_FRAME, frame_reserve_words(t, param)};
    for (uint32_t offset = 0; offset < param->size; offset += WORD_SIZE)
        write_piece(t, copy, offset, param_read(t, param, offset, TY_B32));
    return frame_address(t, copy.start);
}

void words_read(Translator *t, const Operand *operand, const Declaration *formal, Inst **words) {
    const Declaration *param = passed_param(t, operand, formal);
    if (formal->unsized) {
        *words = copy_to_frame(t, param);
        return;
    }
    uint32_t count = declaration_words(formal), each = count / formal->vector;
    for (uint32_t i = 0; i < count; i++)
        words[i] = param ? param_read(t, param, i * WORD_SIZE, TY_B32)
                         : piece_of(t, operand_read(t, vector_element(t, operand, formal, i / each), formal->type),
                                    TY_B32, i % each);
}

void words_write(Translator *t, const Operand *operand, const Declaration *formal, Inst *const *words) {
    const Declaration *param = passed_param(t, operand, formal);
    if (param) {
        for (uint32_t i = 0; i < declaration_words(formal); i++) param_write(t, param, i * WORD_SIZE, words[i]);
        return;
    }
    Type type = container(formal->type);
    for (uint32_t i = 0, each = declaration_words(formal) / formal->vector; i < formal->vector; i++) {
        Inst *value = pieces_join(t, words + i * each, each);
        operand_write(t, vector_element(t, operand, formal, i),
                      type == TY_PRED ? binary_imm(t, OP_NE, value, 0) : resize(t, type, value),
                      is_signed(formal->type));
    }
}

static const Operand *formal_operand(Translator *t, const Declaration *formal) {
    Operand *operand = ARENA_NEW(t->job->arena, Operand);
    if (formal->storage == STORAGE_PARAM) {
        *operand = (Operand){.kind = OPERAND_SYMBOL, .token = formal->token, .symbol = formal};
        return operand;
    }
    *operand = (Operand){.kind = OPERAND_LIST, .token = formal->token};
    for (uint32_t i = 0; i < formal->vector; i++) {
        Operand element = {.kind = OPERAND_REGISTER, .token = formal->token, .reg = {formal->index + i, formal->type}};
        VEC_PUSH(t->job->arena, operand->items, arena_copy(t->job->arena, &element, sizeof element));
    }
    return formal->vector == 1 ? operand->items.items[0] : operand;
}

Inst **formals_read(Translator *t, DeclarationList formals) {
    Inst **words = ARENA_ARRAY(t->job->arena, Inst *, declarations_words(formals)), **next = words;
    VEC_FOR_EACH(formal, formals) {
        words_read(t, formal_operand(t, *formal), *formal, next);
        next += declaration_words(*formal);
    }
    return words;
}

void formals_write(Translator *t, DeclarationList formals, Inst *const *words) {
    VEC_FOR_EACH(formal, formals) {
        words_write(t, formal_operand(t, *formal), *formal, words);
        words += declaration_words(*formal);
    }
}
