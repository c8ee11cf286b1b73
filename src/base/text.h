/* Small matters of UTF-8 text that people wrote. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool starts_with(const char *text, const char *prefix);
bool ends_with(const char *text, const char *suffix);

/* The bytes of a byte order mark at the start: 3 or 0. */
size_t bom_length(const char *text);
int count_characters(const char *text, size_t bytes);
/* A whole number from 1 to `largest`, or 0 if the text is anything else. */
unsigned parse_count(const char *text, unsigned largest);
