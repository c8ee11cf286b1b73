/* Prints the first rows of each table, in aligned columns. */
#include "profile/terminal.h"

#include "base/text.h"
#include "profile/figures.h"

#include <ctype.h>
#include <string.h>

enum { MOST_ROWS = 8, MOST_COLUMNS = 8, LONGEST_NAME = 48 };

/* Row 0 has the headings. */
typedef struct {
    const char *cells[MOST_ROWS + 1][MOST_COLUMNS];
    size_t text_columns; /* the first so many are aligned left */
} Table;

/* Fills in the cells of one record. */
typedef void Row(Arena *arena, const json_t *record, const char **cells);

/* Names come from the user's program, and must not steer the terminal. */
static char *printable(Arena *arena, const char *text) {
    char *copy = arena_format(arena, "%s", text);
    for (char *at = copy; *at; at++)
        if (iscntrl((unsigned char)*at)) *at = '?';
    return copy;
}

static const char *place(Arena *arena, const json_t *record) {
    return printable(arena, record_figure(record, "place"));
}

static const char *kernel_name(Arena *arena, const json_t *record) {
    const char *name = printable(arena, record_text(record, "kernel"));
    return strlen(name) > LONGEST_NAME ? arena_format(arena, "%.*s...", LONGEST_NAME - 3, name) : name;
}

/* The names end with NULL. */
static void fill_figures(const char **cells, const json_t *record, const char *const *names) {
    for (; *names; names++) {
        const char *figure = record_figure(record, *names);
        *cells++ = figure && *figure ? figure : "-";
    }
}

static void kernel_row(Arena *arena, const json_t *kernel, const char **cells) {
    static const char *const figures[] = {"shape",          "global_requests", "sectors_each", "wasted",
                                          "bank_conflicts", "lanes",           "divergent",    NULL};
    *cells++ = kernel_name(arena, kernel);
    fill_figures(cells, kernel, figures);
}

static void copy_row(Arena *arena, const json_t *copy, const char **cells) {
    static const char *const figures[] = {"shape", "calls", "bytes", "padding", "with_heddle_gpu", NULL};
    const json_t *from = json_object_get(copy, "from"), *to = json_object_get(copy, "to");
    *cells++ = arena_format(arena, "%s %s", record_text(copy, "call"), place(arena, copy));
    *cells++ = arena_format(arena, "%s to %s", record_text(from, "memory"), record_text(to, "memory"));
    fill_figures(cells, copy, figures);
}

static int characters(const char *text) { return count_characters(text, strlen(text)); }

static void print_rest(FILE *out, const json_t *records) {
    if (json_array_size(records) > MOST_ROWS)
        fprintf(out, "and %zu more, which --html and --json show\n", json_array_size(records) - MOST_ROWS);
}

static void print_table(FILE *out, Arena *arena, Table *table, const json_t *records, Row *fill) {
    size_t rows = MIN(json_array_size(records), MOST_ROWS);
    if (!rows) return;
    int widths[MOST_COLUMNS] = {0};
    for (size_t row = 0; row <= rows; row++) {
        if (row) fill(arena, json_array_get(records, row - 1), table->cells[row]);
        for (size_t i = 0; i < MOST_COLUMNS && table->cells[row][i]; i++)
            widths[i] = MAX(widths[i], characters(table->cells[row][i]));
    }
    for (size_t row = 0; row <= rows; row++) {
        fputc('\n', out);
        for (size_t i = 0; i < MOST_COLUMNS && table->cells[row][i]; i++) {
            const char *cell = table->cells[row][i];
            int spare = widths[i] - characters(cell), after = i < table->text_columns ? spare : 0;
            fprintf(out, "%*s%s%*s", (i ? 2 : 0) + spare - after, "", cell, after, "");
        }
    }
    fputc('\n', out);
    print_rest(out, records);
}

static void print_advice(FILE *out, Arena *arena, const json_t *records) {
    fputs(json_array_size(records) ? "\nWhat to change, most avoidable work first\n"
                                   : "\nNothing to change stands out.\n",
          out);
    for (size_t i = 0; i < MIN(json_array_size(records), MOST_ROWS); i++) {
        const json_t *advice = json_array_get(records, i);
        const char *where = place(arena, advice);
        fprintf(out, "%zu. %s%s%s: %s of %s %s [%s]\n   %s\n", i + 1, where, *where ? " in " : "",
                kernel_name(arena, advice), record_figure(advice, "avoidable"), record_figure(advice, "total"),
                record_text(advice, "unit"), record_text(advice, "problem"), record_text(advice, "advice"));
    }
    print_rest(out, records);
}

static bool lacks_lines(const json_t *lines) {
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (record_text(json_array_get(lines, i), "file")) return false;
    return json_array_size(lines) > 0;
}

void terminal_print(FILE *out, const json_t *tables) {
    const json_t *kernels = json_object_get(tables, "kernels"), *copies = json_object_get(tables, "copies");
    if (!json_array_size(kernels) && !json_array_size(copies)) {
        fputs("heddle: nothing was counted: no process ran a kernel or a copy and then exited normally\n", out);
        return;
    }
    Arena arena = {0};
    Table kernel_table = {{{"kernel", "block", "global requests", "sectors each", "wasted", "bank conflicts",
                            "active lanes", "divergent"}},
                          2};
    Table copy_table = {{{"copy", "direction", "bytes x rows", "calls", "bytes", "padding", "heddle gpu"}}, 3};
    print_table(out, &arena, &kernel_table, kernels, kernel_row);
    print_table(out, &arena, &copy_table, copies, copy_row);
    if (json_array_size(kernels)) print_advice(out, &arena, json_object_get(tables, "advice"));
    if (lacks_lines(json_object_get(tables, "lines"))) fputs("\nBuild with -lineinfo to see source lines.\n", out);
    arena_free(&arena);
}
