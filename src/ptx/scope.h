/* The names that a body declares, in nested scopes. */
#pragma once

#include "ptx/body.h"

typedef struct Binding Binding;

typedef struct {
    Job *job;
    Body *body;
    Map names, ranges, labels; /* name -> the innermost Binding */
    VEC(Binding *) bindings;   /* those in force, outermost first */
    OperandList unresolved;    /* names that may be labels further on */
    unsigned depth;
} Scopes;

/* Returns what scope_leave needs. */
size_t scope_enter(Scopes *scopes);
void scope_leave(Scopes *scopes, size_t mark);
void scope_declare(Scopes *scopes, Declaration *declaration);
/* For a variable of the module that only this scope can name. */
void scope_import(Scopes *scopes, Declaration *declaration);
Label *scope_define_label(Scopes *scopes, Token name);
/* NULL if the body does not declare it. */
Declaration *scope_find(Scopes *scopes, Token name);
