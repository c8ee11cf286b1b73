/* Reads suppressions files, and matches findings against them. */
#include "report/suppressions.h"

#include "base/io.h"
#include "base/text.h"

#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTED = 60 }; /* characters of a bad word that an error repeats */

/* The next word of the line without its quotes, or NULL at the end or at a comment. */
static char *next_word(char **cursor, bool *unclosed) {
    char *word = *cursor + strspn(*cursor, " \t\r"), *read = word, *write = word;
    if (!*read || *read == '#') return NULL;
    bool quoted = false;
    for (; *read && (quoted || !strchr(" \t\r", *read)); read++) {
        if (*read == '"')
            quoted = !quoted;
        else
            *write++ = *read;
    }
    *cursor = *read ? read + 1 : read;
    *write = '\0';
    *unclosed |= quoted;
    return word;
}

static const char *value_of(const char *word, const char *key) {
    size_t length = strlen(key);
    return strncmp(word, key, length) == 0 && word[length] ? word + length : NULL;
}

/* rule = (KIND | "*") ["function:" PATTERN] ["file:" PATTERN], with the last two in either order */
static const char *parse_line(Arena *arena, char *line, Suppressions *rules) {
    bool unclosed = false;
    const char *word = next_word(&line, &unclosed);
    if (!word) return NULL;
    Suppression rule = {.kind = kind_named(word)};
    if (rule.kind == KIND_COUNT && strcmp(word, "*") != 0)
        return arena_format(arena, "`%.*s` is not a kind of finding; `heddle explain` lists them", MAX_QUOTED, word);
    while ((word = next_word(&line, &unclosed))) {
        const char *function = value_of(word, "function:"), *file = value_of(word, "file:");
        if (!function && !file)
            return arena_format(arena, "expected `function:PATTERN` or `file:PATTERN`, not `%.*s`", MAX_QUOTED, word);
        const char **field = function ? &rule.function : &rule.file;
        if (*field) return "a rule takes one function and one file at most; write a second rule";
        *field = function ? function : file;
    }
    if (unclosed) return "a quote is not closed";
    VEC_PUSH(arena, *rules, rule);
    return NULL;
}

const char *suppressions_parse(Arena *arena, const char *text, size_t size, Suppressions *rules) {
    if (memchr(text, '\0', size)) return "it is not UTF-8 text";
    char *rest = arena_string(arena, text, size);
    rest += bom_length(rest);
    for (size_t number = 1; rest; number++) {
        const char *error = parse_line(arena, strsep(&rest, "\n"), rules);
        if (error) return arena_format(arena, "line %zu: %s", number, error);
    }
    return NULL;
}

const char *suppressions_load(Arena *arena, const char *path, Suppressions *rules) {
    size_t size = 0;
    char *text = read_file(path, &size);
    if (!text) return arena_format(arena, "cannot read %s: %s", path, strerror(errno));
    const char *error = suppressions_parse(arena, text, size, rules);
    free(text);
    return error ? arena_format(arena, "%s: %s", path, error) : NULL;
}

static bool file_matches(const char *pattern, const char *path) {
    for (const char *tail = path; tail; tail = strchr(tail + 1, '/'))
        if (fnmatch(pattern, tail, 0) == 0 || (*tail == '/' && fnmatch(pattern, tail + 1, 0) == 0)) return true;
    return false;
}

/* `scale` also stands for every `scale<T>`. */
static bool function_matches(const char *pattern, const char *name) {
    size_t length = strlen(pattern);
    return fnmatch(pattern, name, 0) == 0 || (strncmp(pattern, name, length) == 0 && name[length] == '<');
}

static bool trace_matches(const Suppression *rule, Trace trace) {
    VEC_FOR_EACH(place, trace) {
        if (rule->function && !(place->function && function_matches(rule->function, place->function))) continue;
        if (!rule->file || (place->file && *place->file && file_matches(rule->file, place->file))) return true;
    }
    return false;
}

static bool rule_matches(const Suppression *rule, const Finding *finding) {
    if (rule->kind != KIND_COUNT && rule->kind != finding->kind) return false;
    if ((!rule->function && !rule->file) || trace_matches(rule, finding->trace)) return true;
    for (size_t i = 0; i < finding->notes.count; i++)
        if (trace_matches(rule, finding->notes.items[i].trace)) return true;
    return false;
}

bool suppressions_match(const Suppressions *rules, const Finding *finding) {
    for (size_t i = 0; i < rules->count; i++)
        if (rule_matches(&rules->items[i], finding)) return true;
    return false;
}
