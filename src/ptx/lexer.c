#include "ptx/lexer.h"

static bool is_name_character(char c) { return is_letter(c) || is_decimal_digit(c) || c == '_' || c == '$'; }

static char peek(const Lexer *lexer, const char *at, size_t ahead) {
    return (size_t)(lexer->end - at) > ahead ? at[ahead] : '\0';
}

static const char *line_end(const Lexer *lexer, const char *at) {
    const char *end = memchr(at, '\n', (size_t)(lexer->end - at));
    return end ? end : lexer->end;
}

/* Returns `at` if no comment starts there. */
static const char *comment_end(const Lexer *lexer, const char *at) {
    if (peek(lexer, at, 1) == '/') return line_end(lexer, at);
    if (peek(lexer, at, 1) != '*') return at;
    const char *close = memmem(at + 2, (size_t)(lexer->end - at) - 2, "*/", 2);
    if (!close) JOB_INVALID(lexer->job, ((Token){.at = at, .length = 2}), "this comment never ends");
    return close + 2;
}

static const char *string_end(const Lexer *lexer, const char *start) {
    for (const char *at = start + 1; at < lexer->end && *at != '\n'; at++) {
        if (*at == '"') return at + 1;
        if (*at == '\\' && peek(lexer, at, 1)) at++;
    }
    JOB_INVALID(lexer->job, ((Token){.at = start, .length = 1}), "this string never ends");
}

/* Line markers of the preprocessor, and the @@DWARF lines of PTX 1. */
static bool starts_ignored_line(const Lexer *lexer, const char *at) {
    if (*at == '@') return peek(lexer, at, 1) == '@';
    return *at == '#' && (peek(lexer, at, 1) == ' ' || peek(lexer, at, 1) == 'l');
}

static const char *skip_blanks(const Lexer *lexer, const char *at) {
    while (at < lexer->end) {
        const char *next = at;
        if (*at == ' ' || (*at >= '\t' && *at <= '\r'))
            next++;
        else if (*at == '/')
            next = comment_end(lexer, at);
        else if (starts_ignored_line(lexer, at))
            next = line_end(lexer, at);
        if (next == at) break;
        at = next;
    }
    return at;
}

static const char *name_end(const Lexer *lexer, const char *at, bool with_suffixes) {
    for (at++;; at++) {
        char c = peek(lexer, at, 0);
        if (is_name_character(c)) continue;
        if (c == ':' && peek(lexer, at, 1) == ':')
            at++;
        else if (c != '.' || !with_suffixes || !is_name_character(peek(lexer, at, 1)))
            return at;
    }
}

static const char *number_end(const Lexer *lexer, const char *start) {
    char radix = (char)(peek(lexer, start, 1) | ' ');
    bool decimal = *start != '0' || !is_letter(radix) || radix == 'e';
    for (const char *at = start + 1;; at++) {
        char c = peek(lexer, at, 0);
        bool exponent_sign = decimal && (c == '+' || c == '-') && (at[-1] | ' ') == 'e';
        if (!is_name_character(c) && !(decimal && c == '.') && !exponent_sign) return at;
    }
}

static const char *punctuation_end(const Lexer *lexer, const char *at) {
    char first = *at, second = peek(lexer, at, 1);
    bool doubled = first == second && strchr("<>=&|", first);
    return at + (doubled || (second == '=' && strchr("<>!", first)) ? 2 : 1);
}

static Token token_between(TokenKind kind, const char *start, const char *end) {
    return (Token){start, (uint32_t)(end - start), kind};
}

static Token scan(const Lexer *lexer, const char *from) {
    const char *at = skip_blanks(lexer, from);
    if (at == lexer->end) return (Token){at, 0, TOKEN_END};
    char c = *at, next = peek(lexer, at, 1);
    if (is_decimal_digit(c) || (c == '.' && is_decimal_digit(next)))
        return token_between(TOKEN_NUMBER, at, number_end(lexer, at));
    if (is_name_character(c) || (c == '%' && is_name_character(next)))
        return token_between(TOKEN_WORD, at, name_end(lexer, at, true));
    if (c == '.') return token_between(TOKEN_DIRECTIVE, at, name_end(lexer, at, false));
    if (c == '"') return token_between(TOKEN_STRING, at, string_end(lexer, at));
    return token_between(TOKEN_PUNCTUATION, at, punctuation_end(lexer, at));
}

Token token_cut_suffix(Token *word) {
    const char *dot = memchr(word->at, '.', word->length), *end = word->at + word->length;
    if (!dot) return (Token){0};
    *word = token_between(word->kind, word->at, dot);
    return token_between(TOKEN_WORD, dot + 1, end);
}

uint32_t vector_element_named(Token suffix) {
    static const char names[] = "xyzwrgba";
    const char *found = suffix.length == 1 ? strchr(names, *suffix.at) : NULL;
    return found ? (uint32_t)(found - names) % 4 : UINT32_MAX;
}

Lexer lexer_start(Job *job, const Unit *unit, const char *at) {
    job->unit = unit;
    Lexer lexer = {.job = job, .end = unit->end};
    lexer.token = scan(&lexer, at);
    return lexer;
}

Token lexer_take(Lexer *lexer) {
    Token token = lexer->token;
    lexer->token = scan(lexer, token.at + token.length);
    return token;
}

void lexer_unexpected(Lexer *lexer, const char *wanted) {
    Token token = lexer->token;
    if (token.kind == TOKEN_END) JOB_INVALID(lexer->job, token, "expected %s, but the text ends", wanted);
    if (*token.at < ' ' || *token.at > '~')
        JOB_INVALID(lexer->job, token, "expected %s, but found the byte 0x%02x", wanted, (unsigned char)*token.at);
    JOB_INVALID(lexer->job, token, "expected %s, but found `%.*s`", wanted, TOKEN_TEXT(token));
}

Token lexer_take_kind(Lexer *lexer, TokenKind kind, const char *what) {
    if (lexer->token.kind != kind) lexer_unexpected(lexer, what);
    return lexer_take(lexer);
}

void lexer_expect(Lexer *lexer, const char *text) {
    if (!lexer_accept(lexer, text)) lexer_unexpected(lexer, arena_format(lexer->job->arena, "`%s`", text));
}

void lexer_skip_block(Lexer *lexer) {
    static const bool matters[256] = {['{'] = true, ['}'] = true, ['/'] = true, ['"'] = true};
    if (!lexer_at(lexer, "{")) lexer_unexpected(lexer, "`{`");
    size_t depth = 0;
    for (const char *at = lexer->token.at; at < lexer->end; at++) {
        if (LIKELY(!matters[(unsigned char)*at])) continue;
        if (*at == '{') {
            depth++;
        } else if (*at == '"') {
            at = string_end(lexer, at) - 1;
        } else if (*at == '/') {
            const char *end = comment_end(lexer, at);
            if (end != at) at = end - 1;
        } else if (--depth == 0) {
            lexer->token = scan(lexer, at + 1);
            return;
        }
    }
    JOB_INVALID(lexer->job, lexer->token, "this brace is never closed");
}

void lexer_skip_past(Lexer *lexer, const char *text) {
    while (lexer->token.kind != TOKEN_END && !lexer_at(lexer, text)) lexer_take(lexer);
    lexer_expect(lexer, text);
}

void lexer_descend(Lexer *lexer) {
    if (++lexer->depth > PTX_MAX_NESTING)
        JOB_INVALID(lexer->job, lexer->token, "nesting is deeper than the limit of %d levels", PTX_MAX_NESTING);
}
