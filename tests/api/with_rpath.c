/* A program of CUDA 12 whose DT_RPATH, which goes before LD_LIBRARY_PATH, leads to another runtime than heddle's. */
int cudaRuntimeGetVersion(int *version);

int main(void) {
    int version = 0;
    return cudaRuntimeGetVersion(&version) || version / 1000 != 12;
}
