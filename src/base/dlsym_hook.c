/* Finds the functions that a hook of dlsym stands before, without calling dlsym. */
#include "base/dlsym_hook.h"

#include "base/util.h"

#include <dlfcn.h>
#include <stdatomic.h>

/* The version that glibc first gave dlsym on this processor; it is kept for good. */
#if defined(__x86_64__)
#define DLSYM_VERSION "GLIBC_2.2.5"
#else
#define DLSYM_VERSION "GLIBC_2.17"
#endif

DlsymFunction *libc_dlsym(void) {
    static DlsymFunction *_Atomic found;
    if (!found) found = (DlsymFunction *)dlvsym(RTLD_NEXT, "dlsym", DLSYM_VERSION);
    if (!found) die("cannot find the C library's dlsym");
    return found;
}

DlsymFunction *next_dlsym(void) {
    static DlsymFunction *_Atomic found;
    if (!found) found = (DlsymFunction *)libc_dlsym()(RTLD_NEXT, "dlsym");
    return found;
}
