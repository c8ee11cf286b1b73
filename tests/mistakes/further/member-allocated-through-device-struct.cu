// cudaMalloc is asked to store its result in a struct that is itself on the device.
// expect: device-pointer-on-host
#include "buffer.h"

struct List {
    int *items;
};

int main() {
    List list, *d_list;
    cudaMalloc(&d_list, sizeof list);
#ifdef FIXED
    cudaMalloc(&list.items, 64);
    bool ok = !cudaMemcpy(d_list, &list, sizeof list, cudaMemcpyHostToDevice);
    cudaFree(list.items);
#else
    bool ok = !cudaMalloc(&d_list->items, 64); // HERE
#endif
    cudaFree(d_list);
    return verdict(ok);
}
