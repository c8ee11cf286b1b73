/* One of the public libraries: a jump for each of its names, through the table of the private library that they all
 * share. A jump leaves the arguments and the return address as they are. The build sets LIBRARY to one of the
 * bits below. */
#define DRIVER 1
#define RUNTIME_12 2
#define RUNTIME_13 4
#define RUNTIME 6

.macro jump name, offset
    .globl \name
    .type \name, %function
    .p2align 4
\name:
    endbr64
    mov heddle_entry_points@GOTPCREL(%rip), %r11
    jmp *\offset(%r11)
    .size \name, . - \name
.endm

.macro entry name, libraries, form
    .if \libraries & LIBRARY
        jump \name, row
        .ifnc \form, none
            jump \name\()_\form, (row+8)
        .endif
    .endif
    .set row, row + 16
.endm

    .text
    .set row, 0
#define CALL(name, libraries, form, since) entry name, libraries, form
#define SAME(name, libraries, form, since, target) CALL(name, libraries, form, since)
#include "api/calls.def"

    .section .note.GNU-stack, "", %progbits
