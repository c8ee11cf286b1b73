/* The host using pinned or managed memory before it has waited for the device's work on it. */
#pragma once

#include "check/host/host_fault.h"
#include "check/state/record.h"
#include "check/state/use.h"

/* Counts what the host could touch too early: memory that it can use, and texture objects. */
void in_flight_count(int change);
/* Called by the thread that has just submitted the ticket. */
void in_flight_await(const Ticket *ticket);

/* Guards the bytes until the host has waited for the use's ticket. */
void in_flight_add(Record *record, const Use *use);
/* Ends the guards whose work the host has waited for, and those of `freed`, which may be NULL. */
void in_flight_sweep(const Allocation *freed);

/* For the faults that a guard has caused. */
ProtectionHandler in_flight_fault;
