/* Declarations of registers, variables, parameters and functions, in a module or in a body. */
#pragma once

#include "ptx/constant.h"

typedef enum {
    STORAGE_REGISTER,
    STORAGE_PARAM,
    STORAGE_LOCAL,
    STORAGE_SHARED,
    STORAGE_GLOBAL,
    STORAGE_CONST,
    STORAGE_TEXTURE, /* a texture, sampler or surface reference */
    STORAGE_FUNCTION,
} Storage;

typedef enum { LINKAGE_PRIVATE, LINKAGE_EXTERN, LINKAGE_WEAK, LINKAGE_COMMON, LINKAGE_VISIBLE } Linkage;

typedef struct PtxFunction PtxFunction;

typedef struct Declaration {
    Token token;
    const char *name;
    Storage storage;
    Linkage linkage;
    const PtxType *type;
    uint32_t vector; /* 1 for a scalar */
    uint32_t range;  /* N of %r<N> */
    uint64_t size;
    uint32_t align;
    bool unsized; /* name[]; such a parameter is passed as the local address of its bytes */
    bool is_b128; /* then it is kept as a vector of two halves */
    bool managed;
    bool address_taken;
    bool in_body;
    uint32_t index; /* among its body's registers or variables, or the module's variables */
    PtxFunction *function;
    const PtxFunction *first_target; /* of a table of functions */
    const char *missing;             /* an undefined name in its initialiser */
} Declaration;

typedef VEC(Declaration *) DeclarationList;

typedef struct {
    DeclarationList results, params;
} Signature;

struct PtxFunction {
    Declaration *declaration;
    const Unit *unit;
    const char *header; /* what follows .entry or .func */
    const char *body;   /* its opening brace; NULL if it is only declared */
    Signature signature;
    uint64_t address;
    Token unknown_directive; /* before its body; an error only if a kernel reaches it */
    bool is_kernel;
};

enum { MAX_DIMENSIONS = 16 };

/* For each level of braces in an initialiser, the bytes that one pair of them covers. */
typedef struct {
    uint64_t extents[MAX_DIMENSIONS + 1];
    unsigned rank;
} Shape;

/* Is the next token a state space, such as `.shared`? */
bool declaration_ahead(const Lexer *lexer);
/* Reads what comes before the names: the space, attributes and type. */
Declaration declaration_parse_prefix(Lexer *lexer);
/* Reads one name, with its range or dimensions. `shape` may be NULL. */
Declaration *declaration_parse_name(Lexer *lexer, const Declaration *prefix, Shape *shape);
/* Reads [(results)] name [(parameters)], and returns the name. */
Token signature_parse(Lexer *lexer, Signature *signature);

/* The bytes of one initial value, and of one step in `array[index]`: in an array of vectors, the GPU's assembler counts
 * their elements. */
static inline uint64_t declaration_element_size(const Declaration *variable) {
    return variable->type->bits / 8U << variable->is_b128;
}

/* Puts a variable at the next aligned offset from `*size`, and returns that offset. */
static inline uint64_t declaration_place(const Declaration *variable, uint64_t *size) {
    uint64_t offset = align_up(*size, variable->align);
    *size = offset + variable->size;
    return offset;
}

/* Parameters pass between functions as 32-bit words. */
static inline uint32_t declaration_words(const Declaration *param) { return (uint32_t)divide_up(param->size, 4); }

static inline uint32_t declarations_words(DeclarationList params) {
    uint32_t words = 0;
    VEC_FOR_EACH(param, params) words += declaration_words(*param);
    return words;
}
