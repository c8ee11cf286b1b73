/* Prints docs/instructions.md from the front end's tables. Runs in this folder, whose tests it links to; an instruction
 * that none of them uses is a failure. */
#include "base/io.h"
#include "cases.h"
#include "ptx/opcode.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Arena arena;
    OpcodeCache opcodes;
    const char **tests; /* for each instruction, the first that uses it */
} Uses;

static void note_uses(Uses *uses, const char *path, const char *text) {
    for (const char *at = text; *at;) {
        size_t length = strcspn(at, " \n\";{}");
        const Instruction *row = opcode_find(&uses->arena, &uses->opcodes, at, length)->instruction;
        if (row && !uses->tests[row - ptx_instructions])
            uses->tests[row - ptx_instructions] = arena_string(&uses->arena, path, strlen(path));
        at += length + (at[length] != '\0');
    }
}

static void scan_test(Uses *uses, const char *path) {
    if (strstr(path, ".txt")) {
        CaseList cases = cases_read(&uses->arena, path);
        VEC_FOR_EACH(c, cases) note_uses(uses, path, c->code);
        return;
    }
    size_t size;
    char *text = read_file(path, &size);
    if (!text) die("cannot read %s", path);
    note_uses(uses, path, text);
    free(text);
}

static void print_code(const char *text) {
    size_t length = strlen(text);
    while (length && text[length - 1] == ' ') length--;
    for (size_t i = 0; i < length; i++)
        printf("%s%s%c%s", i ? "" : "`", text[i] == '|' ? "\\" : "", text[i], i + 1 < length ? "" : "`");
    fputs(" | ", stdout);
}

static void print_instructions(const Uses *uses) {
    puts("## Instructions\n\n| Instruction | Operands | Modifiers and types | Test |\n|---|---|---|---|");
    for (size_t i = 0; i < ptx_instruction_count; i++) {
        const Instruction *row = &ptx_instructions[i];
        if (!uses->tests[i]) die("no test uses `%s` with %s", row->name, row->words);
        fputs("| ", stdout);
        print_code(row->name);
        print_code(row->operands);
        print_code(row->words);
        printf("[%s](../tests/ptx/%s) |\n", basename(uses->tests[i]), uses->tests[i]);
    }
}

static void print_the_rest(void) {
    static const char *const registers[] = {
#define SPECIAL_REGISTER(name, reader, argument) name,
#define SPECIAL_VECTOR(name, first) name,
#include "ptx/special_registers.def"
    };
    puts("\n## Refused\n\nA kernel that can reach one of these fails to launch, with a message that names it and its "
         "source "
         "line.\n\n| Instruction or modifier | Why |\n|---|---|");
    for (size_t i = 0; i < ptx_refusal_count; i++)
        printf("| `%s` | %s |\n", ptx_refusals[i].words, ptx_refusals[i].reason);
    puts("\n## Special registers\n\nClocks count nanoseconds.\n");
    for (size_t i = 0; i < COUNT_OF(registers); i++)
        printf("`%s`%s", registers[i], i % 6 == 5 || i + 1 == COUNT_OF(registers) ? "\n" : " ");
}

int main(void) {
    Uses uses = {0};
    uses.tests = ARENA_ARRAY(&uses.arena, const char *, ptx_instruction_count);
    glob_t files;
    if (glob("{cases/*.txt,modules/*.ptx,textures.cu,formatted_surfaces.cu}", GLOB_BRACE, NULL, &files))
        die("run this in tests/ptx");
    for (size_t i = 0; i < files.gl_pathc; i++) scan_test(&uses, files.gl_pathv[i]);
    globfree(&files);
    puts("# PTX instructions\n\nThis page is generated from the tables in `src/ptx`, by the build target "
         "`instruction_reference`. Operands in braces\nare optional. [PTX](ptx.md) says how exact the results are.\n");
    print_instructions(&uses);
    print_the_rest();
    arena_free(&uses.arena);
    return 0;
}
