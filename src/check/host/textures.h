/* The history of texture and surface objects. */
#pragma once

#include "check/state/order.h"
#include "check/state/record.h"

typedef struct {
    uint64_t handle, address;
    const CallStack *made, *destroyed; /* the latter is NULL while it lives */
    Ticket *user;                      /* of the last launch that used it; not for callers */
} TextureRecord;

bool texture_find(uint64_t handle, TextureRecord *found);
void texture_used(uint64_t handle, Ticket *launch);
/* Visits the live ones. */
void texture_for_each(void (*visit)(const TextureRecord *texture, void *arg), void *arg);

void note_texture(Finding *finding, const TextureRecord *texture);
/* Adds what is known of a handle that a kernel could not use. */
void diagnose_texture_handle(Finding *finding, uint64_t handle);
