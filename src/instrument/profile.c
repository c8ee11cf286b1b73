/* Shows the profiler every access and every conditional branch.
 *
 * Within a stretch of code that the same lanes run, accesses whose addresses differ by constants make the same request,
 * only moved. The first leads, and the profiler looks at its followers only when that request is new. The probes wait
 * for the end of the stretch, so that the accesses can still be combined. */
#include "base/map.h"
#include "instrument/passes.h"

typedef struct {
    Map by_root;
    VEC(InstList *) families;
} Stretch;

static bool ends_stretch(const Inst *inst) { return inst->flags & IR_EFFECT && !(inst->flags & IR_MEMORY); }

static void add_to_family(Arena *arena, Stretch *stretch, Inst *access) {
    const Inst *root = access->access.space == SPACE_GENERIC ? access : ir_split_offset(access->args[0]).root;
    uint32_t key[] = {root ? root->id : UINT32_MAX, access->access.space};
    InstList **family = (InstList **)map_slot(arena, &stretch->by_root, key, sizeof key);
    if (!*family) VEC_PUSH(arena, stretch->families, *family = ARENA_NEW(arena, InstList));
    VEC_PUSH(arena, **family, access);
}

static void add_probes(Builder b, const InstList *family, uint32_t *sites) {
    Inst *is_new = NULL;
    VEC_FOR_EACH(member, *family) {
        uint64_t probe = probe_of_access(*member, (*sites)++).imm;
        b.loc = (*member)->loc;
        if (is_new)
            ir_routine(&b, "profile_follower", IR_EFFECT | IR_GUARDED, probe, 2,
                       (Inst *[]){is_new, (*member)->args[0]});
        else
            is_new = ir_result(&b, TY_PRED, ir_routine(&b, "profile_access", IR_EFFECT, probe, 1, (*member)->args), 0);
    }
}

static void instrument_function(Func *fn, uint32_t *sites) {
    Stretch stretch = {0};
    IR_FOR_EACH(inst, fn) {
        if (is_access(inst)) add_to_family(fn->program->arena, &stretch, inst);
        if (!ends_stretch(inst)) continue;
        Builder b = ir_before(fn, inst);
        VEC_FOR_EACH(family, stretch.families) add_probes(b, *family, sites);
        stretch = (Stretch){0};
        if (inst->op == OP_BRANCH)
            ir_routine(&b, "profile_branch", IR_EFFECT, (Probe){.site = (*sites)++}.imm, 1, inst->args);
    }
}

void instrument_profile(Program *program) {
    uint32_t sites = 0;
    VEC_FOR_EACH(fn, program->functions) instrument_function(*fn, &sites);
}
