/* Reads from the start of the file each time, since few lines are ever shown. */
#include "finding/source.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

char *source_line(const char *path, uint32_t wanted) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return NULL;
    FILE *file = fopen(path, "re");
    if (!file) return NULL;
    char *line = NULL;
    size_t capacity = 0;
    uint32_t number = 0;
    while (number < wanted && getline(&line, &capacity, file) >= 0) number++;
    fclose(file);
    if (!line || number < wanted || strlen(line) > MAX_SOURCE_LINE) {
        free(line);
        return NULL;
    }
    line[strcspn(line, "\r\n")] = '\0';
    const char *start = line + bom_length(line);
    return memmove(line, start, strlen(start) + 1);
}
