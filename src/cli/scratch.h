/* The command's private folder, which is removed when it ends, even by SIGKILL. */
#pragma once

const char *scratch_folder(void);
/* A path there that has not been used, and ends in `name`. */
const char *scratch_file(const char *name);
/* Removes it now. */
void scratch_remove(void);
