#include "ptx/scope.h"

#include <stdio.h>

enum { MAX_RANGE_DIGITS = 10, MAX_NUMBERED_LABEL = 1024 };

struct Binding {
    Map *map;
    Token name;
    void *meaning; /* a Declaration or a Label */
    Map members;   /* of a range such as %r<100>: number -> Declaration, made when first used */
    unsigned depth;
    Binding *shadowed;
};

static void bind(Scopes *scopes, Map *map, Token name, void *meaning) {
    Arena *arena = scopes->job->arena;
    void **slot = map_slot(arena, map, name.at, name.length);
    Binding *binding = ARENA_NEW(arena, Binding);
    *binding = (Binding){.map = map, .name = name, .meaning = meaning, .depth = scopes->depth, .shadowed = *slot};
    if (binding->shadowed && binding->shadowed->depth == scopes->depth)
        JOB_INVALID(scopes->job, name, "`%.*s` is declared twice in this scope", TOKEN_TEXT(name));
    *slot = binding;
    VEC_PUSH(arena, scopes->bindings, binding);
}

size_t scope_enter(Scopes *scopes) {
    scopes->depth++;
    return scopes->unresolved.count;
}

static const Binding *label_named(Scopes *scopes, const Operand *operand) {
    Token name = operand->token;
    if (!operand->label_number) return map_get(&scopes->labels, name.at, name.length);
    char numbered[MAX_NUMBERED_LABEL];
    size_t length = (size_t)snprintf(numbered, sizeof numbered, "%.*s%u", (int)MIN(name.length, sizeof numbered),
                                     name.at, operand->label_number - 1);
    return length < sizeof numbered ? map_get(&scopes->labels, numbered, length) : NULL;
}

static void resolve_labels(Scopes *scopes, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < scopes->unresolved.count; i++) {
        Operand *operand = scopes->unresolved.items[i];
        const Binding *binding = label_named(scopes, operand);
        if (binding && binding->depth == scopes->depth)
            operand->label = binding->meaning;
        else
            scopes->unresolved.items[kept++] = operand;
    }
    scopes->unresolved.count = kept;
}

void scope_leave(Scopes *scopes, size_t mark) {
    resolve_labels(scopes, mark);
    while (scopes->bindings.count && VEC_LAST(scopes->bindings)->depth == scopes->depth) {
        Binding *binding = VEC_POP(scopes->bindings);
        *map_slot(scopes->job->arena, binding->map, binding->name.at, binding->name.length) = binding->shadowed;
    }
    scopes->depth--;
}

static void assign_index(Scopes *scopes, Declaration *declaration) {
    Body *body = scopes->body;
    declaration->in_body = true;
    if (declaration->storage == STORAGE_REGISTER) {
        declaration->index = body->register_count;
        body->register_count += declaration->vector;
    } else if (declaration->storage != STORAGE_SHARED) {
        declaration->index = (uint32_t)body->variables.count;
        VEC_PUSH(scopes->job->arena, body->variables, declaration);
    }
}

void scope_declare(Scopes *scopes, Declaration *declaration) {
    assign_index(scopes, declaration);
    bind(scopes, declaration->range ? &scopes->ranges : &scopes->names, declaration->token, declaration);
}

void scope_import(Scopes *scopes, Declaration *declaration) {
    bind(scopes, &scopes->names, declaration->token, declaration);
}

Label *scope_define_label(Scopes *scopes, Token name) {
    Label *label = ARENA_NEW(scopes->job->arena, Label);
    label->index = scopes->body->label_count++;
    bind(scopes, &scopes->labels, name, label);
    return label;
}

static Declaration *range_member(Scopes *scopes, Binding *range, uint64_t number) {
    void **slot = map_slot(scopes->job->arena, &range->members, &number, sizeof number);
    if (!*slot) {
        *slot = arena_copy(scopes->job->arena, range->meaning, sizeof(Declaration));
        assign_index(scopes, *slot);
    }
    return *slot;
}

Declaration *scope_find(Scopes *scopes, Token name) {
    Binding *best = map_get(&scopes->names, name.at, name.length);
    uint64_t number = 0, place = 1, best_number = 0;
    for (uint32_t stem = name.length - 1; stem && name.length - stem <= MAX_RANGE_DIGITS; stem--, place *= 10) {
        if (!is_decimal_digit(name.at[stem])) break;
        number += place * (uint64_t)(name.at[stem] - '0');
        Binding *range = map_get(&scopes->ranges, name.at, stem);
        while (range && number >= ((Declaration *)range->meaning)->range) range = range->shadowed;
        if (range && (!best || range->depth > best->depth)) {
            best = range;
            best_number = number;
        }
    }
    if (!best) return NULL;
    return best->map == &scopes->ranges ? range_member(scopes, best, best_number) : best->meaning;
}
