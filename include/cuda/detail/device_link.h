/* The device link of clang's relocatable objects, which `heddle cc` compiles as C. OBJECTS(X) gives X(id) for each.
 *
 * Each object's constructor calls its own __cudaRegisterLinkedBinary function. The first call registers the device code
 * of them all as one module, and each adds its own kernels and variables to that. The functions are weak because a
 * build may link the device code more than once. */
#ifdef OBJECTS
#include "fatbin_wrapper.h"

#include <stdlib.h>

void **__cudaRegisterFatBinary(void *wrapper);
void __cudaRegisterFatBinaryEnd(void **handle);
void __cudaUnregisterFatBinary(void **handle);

#define DECLARE(id) extern const FatbinWrapper __fatbinwrap__nv_##id;
#define ADDRESS(id) &__fatbinwrap__nv_##id,
OBJECTS(DECLARE)
static const FatbinWrapper *const objects[] = {OBJECTS(ADDRESS)};
enum { OBJECT_COUNT = sizeof objects / sizeof *objects };

static void **handle;

static void unregister_module(void) { __cudaUnregisterFatBinary(handle); }

static void register_object(void (*register_names)(void **handle)) {
    static const char *parts[OBJECT_COUNT + 1];
    static FatbinWrapper linked;
    static int registered;
    if (!registered) {
        for (int i = 0; i < OBJECT_COUNT; i++) parts[i] = objects[i]->fatbin;
        linked = (FatbinWrapper){objects[0]->magic, FATBIN_WRAPPER_LINKED, parts[0], parts};
        handle = __cudaRegisterFatBinary(&linked);
        atexit(unregister_module);
    }
    register_names(handle);
    if (++registered == OBJECT_COUNT) __cudaRegisterFatBinaryEnd(handle);
}

#define DEFINE(id)                                                                                                     \
    __attribute__((weak, visibility("hidden"))) void __cudaRegisterLinkedBinary__nv_##id(void (*names)(void **)) {     \
        register_object(names);                                                                                        \
    }
OBJECTS(DEFINE)
#endif
