/* Tries whole names before the short ones that a value may be joined to. */
#include "cli/flags.h"

#include <string.h>

const Flag compiler_flags[] = {
#define FLAG(name, long_name, form, value, effect, description)                                                        \
    {name, long_name, FORM_##form, value, EFFECT_##effect, description},
#include "cli/flags.def"
#undef FLAG
};

const size_t compiler_flag_count = COUNT_OF(compiler_flags);

static FlagMatch match_name(const Flag *flag, const char *name, Words words) {
    if (!starts_with(words.items[0], name)) return (FlagMatch){0};
    const char *rest = words.items[0] + strlen(name);
    if (flag->form == FORM_ALONE) return *rest ? (FlagMatch){0} : (FlagMatch){flag, "", 1};
    if (*rest) return *rest == '=' ? (FlagMatch){flag, rest + 1, 1} : (FlagMatch){0};
    if (words.count < 2) die("%s must be followed by %s", name, flag->value);
    return (FlagMatch){flag, words.items[1], 2};
}

FlagMatch flag_match(Words words) {
    const Flag *const end = compiler_flags + compiler_flag_count;
    for (const Flag *flag = compiler_flags; flag < end; flag++) {
        FlagMatch match = match_name(flag, flag->name, words);
        if (!match.flag) match = match_name(flag, flag->long_name, words);
        if (match.flag) return match;
    }
    /* Only now, so that -lineinfo is not taken for a library. */
    for (const Flag *flag = compiler_flags; flag < end; flag++)
        if (flag->form == FORM_JOINED && starts_with(words.items[0], flag->name))
            return (FlagMatch){flag, words.items[0] + strlen(flag->name), 1};
    return (FlagMatch){0};
}
