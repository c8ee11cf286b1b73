#include "ptx/declaration.h"

#include <inttypes.h>

enum { MAX_ALIGNMENT = 1 << 20 };

static const struct {
    const char *directive;
    uint64_t size_limit;
} spaces[] = {
    [STORAGE_REGISTER] = {".reg", 64},
    [STORAGE_PARAM] = {".param", PTX_MAX_PARAM_SIZE},
    [STORAGE_LOCAL] = {".local", PTX_MAX_LOCAL_SIZE},
    [STORAGE_SHARED] = {".shared", PTX_MAX_SHARED_SIZE},
    [STORAGE_GLOBAL] = {".global", UINT64_C(1) << 40},
    [STORAGE_CONST] = {".const", PTX_MAX_INITIALIZER_SIZE},
    [STORAGE_TEXTURE] = {".tex", 8},
};

/* STORAGE_FUNCTION if the next token names no space. */
static Storage storage_ahead(const Lexer *lexer) {
    Storage storage = 0;
    while (storage < COUNT_OF(spaces) && !lexer_at(lexer, spaces[storage].directive)) storage++;
    return storage;
}

bool declaration_ahead(const Lexer *lexer) { return storage_ahead(lexer) != STORAGE_FUNCTION; }

static uint32_t parse_alignment(Lexer *lexer) {
    Token token = lexer->token;
    uint64_t align = constant_parse_count(lexer, MAX_ALIGNMENT, "the alignment");
    if (!is_power_of_two(align)) JOB_INVALID(lexer->job, token, "an alignment must be a power of two");
    return (uint32_t)align;
}

/* After .attribute: (attribute {, attribute}), where each is .managed or .unified(id, id) */
static bool parse_managed_attribute(Lexer *lexer) {
    bool managed = false;
    lexer_expect(lexer, "(");
    do {
        if (lexer_accept(lexer, ".unified")) {
            lexer_skip_past(lexer, ")");
        } else {
            lexer_expect(lexer, ".managed");
            managed = true;
        }
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ")");
    return managed;
}

/* What follows a parameter's type describes the memory that it points to. */
static void add_alignment(Declaration *prefix, uint32_t align) {
    if (prefix->storage != STORAGE_PARAM || !prefix->type) prefix->align = MAX(prefix->align, align);
}

static void skip_space(Lexer *lexer) {
    if (declaration_ahead(lexer)) lexer_take(lexer);
}

static const PtxType *parse_type(Lexer *lexer, Declaration *prefix) {
    Token token = lexer_take(lexer);
    if (token_is(token, ".texref") || token_is(token, ".samplerref") || token_is(token, ".surfref")) {
        if (prefix->storage == STORAGE_GLOBAL) prefix->storage = STORAGE_TEXTURE;
        return ptx_type_named("b64", 3);
    }
    if (token_is(token, ".b128")) {
        prefix->vector = 2;
        prefix->is_b128 = true;
        return ptx_type_named("b64", 3);
    }
    const PtxType *type = ptx_type_named(token.at + 1, token.length - 1);
    if (!type || (type->bits < 8 && (type->kind != KIND_PRED || prefix->storage != STORAGE_REGISTER)))
        JOB_INVALID(lexer->job, token, "`%.*s` is not a type for this declaration", TOKEN_TEXT(token));
    return type;
}

/* prefix: space {.align N | .attribute(...) | .ptr [space] | .v2 | .v4 | type} */
Declaration declaration_parse_prefix(Lexer *lexer) {
    Declaration prefix = {.storage = storage_ahead(lexer), .vector = 1};
    if (prefix.storage == STORAGE_FUNCTION) lexer_unexpected(lexer, "a state space");
    lexer_take(lexer);
    if (prefix.storage == STORAGE_CONST && lexer_at(lexer, "["))
        job_fail(lexer->job, PTX_UNIMPLEMENTED, lexer->token, NULL, "banks of constant memory are not implemented");
    while (lexer->token.kind == TOKEN_DIRECTIVE) {
        if (lexer_accept(lexer, ".align"))
            add_alignment(&prefix, parse_alignment(lexer));
        else if (lexer_accept(lexer, ".attribute"))
            prefix.managed = parse_managed_attribute(lexer);
        else if (lexer_accept(lexer, ".ptr"))
            skip_space(lexer);
        else if (lexer_accept(lexer, ".v2"))
            prefix.vector = 2;
        else if (lexer_accept(lexer, ".v4"))
            prefix.vector = 4;
        else
            prefix.type = parse_type(lexer, &prefix);
    }
    if (!prefix.type) lexer_unexpected(lexer, "a type");
    prefix.size = (uint64_t)MAX(prefix.type->bits / 8U, 1) * prefix.vector;
    prefix.align = MAX(prefix.align, (uint32_t)prefix.size);
    return prefix;
}

/* dimensions: {[ [expression] ]} */
static Shape parse_dimensions(Lexer *lexer, Declaration *variable) {
    Shape shape = {0};
    for (; lexer_accept(lexer, "["); lexer_expect(lexer, "]")) {
        if (shape.rank == MAX_DIMENSIONS)
            JOB_INVALID(lexer->job, lexer->token, "an array may have up to %d dimensions", MAX_DIMENSIONS);
        bool unsized = !shape.rank && lexer_at(lexer, "]");
        variable->unsized |= unsized;
        shape.extents[shape.rank++] = unsized ? 0 : constant_parse_integer(lexer);
    }
    if (shape.rank && variable->storage == STORAGE_REGISTER)
        JOB_INVALID(lexer->job, variable->token, "a register cannot be an array");

    shape.extents[shape.rank] = variable->size;
    uint64_t limit = spaces[variable->storage].size_limit;
    for (unsigned level = shape.rank; level-- > 0; shape.extents[level] = variable->size)
        if (__builtin_mul_overflow(variable->size, shape.extents[level], &variable->size) || variable->size > limit)
            JOB_INVALID(lexer->job, variable->token, "`%s` is over the limit of %" PRIu64 " bytes for %s",
                        variable->name, limit, spaces[variable->storage].directive);
    shape.rank += variable->vector > 1 && !variable->is_b128;
    return shape;
}

/* name: word [<count>] dimensions */
Declaration *declaration_parse_name(Lexer *lexer, const Declaration *prefix, Shape *shape) {
    Declaration *variable = arena_copy(lexer->job->arena, prefix, sizeof *prefix);
    variable->token = lexer_take_kind(lexer, TOKEN_WORD, "a name");
    variable->name = arena_string(lexer->job->arena, variable->token.at, variable->token.length);
    if (lexer_accept(lexer, "<")) {
        variable->range = (uint32_t)constant_parse_count(lexer, UINT32_MAX, "the number of names");
        lexer_expect(lexer, ">");
    }
    Shape parsed = parse_dimensions(lexer, variable);
    if (shape) *shape = parsed;
    return variable;
}

/* parameters: [( [prefix name {, prefix name}] )] */
static DeclarationList parse_parameters(Lexer *lexer) {
    DeclarationList list = {0};
    if (!lexer_accept(lexer, "(") || lexer_accept(lexer, ")")) return list;
    uint64_t size = 0;
    do {
        if (!lexer_at(lexer, ".param") && !lexer_at(lexer, ".reg")) lexer_unexpected(lexer, "`.param` or `.reg`");
        Declaration prefix = declaration_parse_prefix(lexer);
        Declaration *param = declaration_parse_name(lexer, &prefix, NULL);
        if (param->unsized) param->size = sizeof(uint32_t);
        declaration_place(param, &size);
        if (size > PTX_MAX_PARAM_SIZE)
            JOB_INVALID(lexer->job, param->token, "the parameters are over the limit of %d bytes", PTX_MAX_PARAM_SIZE);
        VEC_PUSH(lexer->job->arena, list, param);
    } while (lexer_accept(lexer, ","));
    lexer_expect(lexer, ")");
    return list;
}

Token signature_parse(Lexer *lexer, Signature *signature) {
    if (lexer_accept(lexer, ".attribute")) parse_managed_attribute(lexer);
    signature->results = parse_parameters(lexer);
    Token name = lexer_take_kind(lexer, TOKEN_WORD, "a function's name");
    signature->params = parse_parameters(lexer);
    return name;
}
