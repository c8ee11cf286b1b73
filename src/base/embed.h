/* A file's bytes as part of the program. */
#pragma once

/* Declares `const char name[]`, aligned to 16 and followed by a NUL. The build must know of the dependency. */
#define EMBED(name, file)                                                                                              \
    __asm__(".pushsection .rodata\n.balign 16\n" #name ": .incbin \"" file "\"\n.byte 0\n.popsection");                \
    extern const char name[] __attribute__((visibility("hidden"))) // NOLINT(bugprone-macro-parentheses): a declarator
