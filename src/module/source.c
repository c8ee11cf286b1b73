/* Links, names and validates the texts of a module. */
#include "module/source.h"

#include <xxhash.h>

Digest digest_extend(Digest before, const void *data, size_t size) {
    XXH128_hash_t added = XXH3_128bits(data, size);
    uint64_t both[] = {before.low, before.high, added.low64, added.high64};
    XXH128_hash_t hash = XXH3_128bits(both, sizeof both);
    return (Digest){hash.low64, hash.high64};
}

bool source_link(Source *source, Problem *problem) {
    source->digest = (Digest){0};
    VEC_FOR_EACH(text, source->texts) source->digest = digest_extend(source->digest, text->text, text->size);
    PtxError error = {0};
    source->outline = ptx_outline(&source->arena, source->texts.items, source->texts.count, &error);
    return source->outline || problem_from_ptx(problem, &error);
}

bool source_validate(const Source *source, Problem *problem) {
    bool valid = true;
    for (size_t i = 0; valid && i < source->outline->kernels.count; i++) {
        Arena scratch = {0};
        PtxError error = {0};
        valid = ptx_translate(&scratch, source->outline, &source->outline->kernels.items[i], (Variant){0}, &error) ||
                error.kind == PTX_UNIMPLEMENTED || problem_from_ptx(problem, &error);
        arena_free(&scratch);
    }
    return valid;
}
