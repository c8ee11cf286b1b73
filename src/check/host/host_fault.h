/* Catches the host's own bad accesses: to device memory, and to buffers that the device is still using. */
#pragma once

#include "finding/finding.h"

typedef struct {
    uint64_t address;
    const void *instruction;
    bool is_write;
    const char *verb;
} HostAccess;

/* Returns whether it has dealt with an access to a protected page, which is then tried again. */
typedef bool ProtectionHandler(const HostAccess *access);

/* Faults that are not heddle's go on to the handler that was there before. */
void host_fault_install(ProtectionHandler *handler);
/* False once the program has put its own handler in place. */
bool host_fault_is_handled(void);

/* Only inside the handler. */
Trace trace_of_host_access(Finding *finding, const HostAccess *access);
