/* Turns a launch's evidence into findings, causes before their effects. */
#pragma once

#include "check/launch/launch.h"

/* For Launch.reporter. */
void *verdict_report_while_running(void *argument);
/* The launch has ended, with that fault or with none. */
void verdict_give(Launch *launch, const Fault *fault);
