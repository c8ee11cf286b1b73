/* Stands in for NVIDIA's libcudart.so.12, in a folder that a program's DT_RPATH names. It must never be called. */
int cudaRuntimeGetVersion(int *version);

int cudaRuntimeGetVersion(int *version) {
    *version = 0;
    return 1;
}
