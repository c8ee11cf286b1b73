// A texture over pitched memory is given the width of a row as its pitch, which happens to be aligned.
// expect: pitch-mismatch
#include "buffer.h"

const int W = 40, H = 6;

int main() {
    float *d_m;
    size_t pitch;
    cudaMallocPitch(&d_m, &pitch, W * sizeof(float), H);
    cudaResourceDesc res = {};
    res.resType = cudaResourceTypePitch2D;
#ifdef FIXED
    res.res.pitch2D = {d_m, cudaCreateChannelDesc<float>(), W, H, pitch};
#else
    res.res.pitch2D = {d_m, cudaCreateChannelDesc<float>(), W, H, W * sizeof(float)};
#endif
    cudaTextureDesc desc = {};
    cudaTextureObject_t tex = 0;
    bool ok = !cudaCreateTextureObject(&tex, &res, &desc, nullptr); // HERE
    cudaDestroyTextureObject(tex);
    cudaFree(d_m);
    return verdict(ok);
}
