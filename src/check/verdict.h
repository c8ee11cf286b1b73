/* Turns a launch's evidence into findings, causes before their effects. */
#pragma once

#include "check/launch.h"

/* For a probe, which must hold the launch's lock. Returns a copy that lasts as long as the launch. */
void *verdict_keep(Launch *launch, const void *evidence, size_t size);
/* The launch has ended, with that fault or with none. */
void verdict_give(Launch *launch, const Fault *fault);
