/* What a program gives to __cudaRegisterFatBinary. device_link.h makes one, and heddle's runtime reads it. */
#pragma once

enum { FATBIN_WRAPPER_LINKED = 2 };

typedef struct {
    int magic, version;
    const char *fatbin;
    const char *const *parts; /* if the version is FATBIN_WRAPPER_LINKED: the objects' fat binaries, up to a NULL */
} FatbinWrapper;
