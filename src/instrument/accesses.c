/* Which instructions reach memory, and what a probe is told of them. */
#include "base/text.h"
#include "instrument/passes.h"

#include <string.h>

bool is_texture_access(const Inst *inst) {
    if (inst->op != OP_ROUTINE || strstr(inst->name, "_query")) return false;
    return starts_with(inst->name, "texture_") || starts_with(inst->name, "surface_");
}

Probe probe_of_access(const Inst *inst, uint32_t site) {
    Probe probe = {.imm = 0};
    probe.site = site;
    probe.size = (uint8_t)access_size(inst->access);
    probe.space = inst->access.space;
    probe.order = inst->access.order;
    probe.constant = inst->access.constant;
    probe.access = ACCESS_READ;
    if (inst->op == OP_STORE) probe.access = ACCESS_WRITE;
    if (inst->op == OP_ATOMIC) probe.access = ACCESS_ATOMIC;
    return probe;
}
