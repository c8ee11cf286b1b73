/* A library in one context: its variables, and its kernels bound to them. See library.h. */
#pragma once

#include "device/library.h"

typedef struct CUfunc_st Function;

/* A kernel's code, with the addresses of the variables that it names. */
typedef struct Binding {
    const Image *image;
    struct Binding *next;
    uint64_t symbols[];
} Binding;

/* What has been set on a function for cuLaunchGrid. */
typedef struct {
    Dim3 threads;
    size_t dynamic_shared, param_size;
    char params[PTX_MAX_PARAM_SIZE];
} StagedLaunch;

struct CUfunc_st {
    Handle handle;
    Instance *instance;
    LibraryKernel *kernel;
    Tuning tuning; /* where set, it overrides the kernel's */
    _Atomic(Binding *) bindings;
    StagedLaunch *staged;
    atomic_bool loaded; /* as CUDA tells it: machine code is always made at the first launch */
};

struct CUmod_st {
    Handle handle;
    atomic_uint references;
    Library *library;
    Context *context;
    Function **functions; /* by index in the outline */
    Placement *variables; /* likewise */
    Instance *next;       /* of the same library */
};

extern const HandleType instance_type, function_type;

/* The `_locked` forms are for callers that hold the lock. */
Instance *library_instance_locked(Library *library, Context *context);
Instance *library_instance(Library *library, Context *context);
Function *instance_function_locked(Instance *instance, size_t index);
Function *instance_function(Instance *instance, size_t index);

/* Whether CUDA_MODULE_LOADING says that functions count as loaded from the start, and not from their first use. */
bool loading_is_eager(void);
void function_load(Function *function);
void instance_retain(Instance *instance);
void instance_release(Instance *instance);
/* Closes the library's instance in every context. */
void instances_close(Library *library);

/* Waits for the build, and places the variables that it needs. */
cudaError_t function_bind(Call call, Function *function, Build *build, const void *params, const Binding **binding);
