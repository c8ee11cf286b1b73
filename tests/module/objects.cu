// Making, describing and ending texture and surface objects, and surface accesses at the edges.
#include "sampling.h"

static const Format Word = format(cudaChannelFormatKindUnsigned, 32, 1),
                    Float = format(cudaChannelFormatKindFloat, 32, 1);
static uint4 *result;

static Resource words(cudaExtent size, unsigned flags = cudaArraySurfaceLoadStore) {
    return array(Word, size, [next = 0x04030201u]() mutable { return (next += 0x04040404) - 0x04040404; }, flags);
}

static cudaSurfaceObject_t surface(const Resource &resource) {
    cudaSurfaceObject_t made;
    CK(cudaCreateSurfaceObject(&made, &resource.desc));
    return made;
}

static Texture texture(const Resource &resource, cudaTextureDesc desc = sampler(0)) {
    Texture made;
    CK(cudaCreateTextureObject(&made, &resource.desc, &desc, nullptr));
    return made;
}

static void show_result(const std::string &label) {
    uint4 got = download(result, 1)[0];
    show(label, fmt("%08x %08x %08x %08x", got.x, got.y, got.z, got.w));
    CK(cudaMemset(result, 0, sizeof *result));
}

template <class T> __global__ void read_both_ways(cudaSurfaceObject_t s, int x, int y, bool clamp, T *out) {
    *out = clamp ? surf2Dread<T>(s, x, y, cudaBoundaryModeClamp) : surf2Dread<T>(s, x, y, cudaBoundaryModeZero);
}

template <class T> static void read(cudaSurfaceObject_t s, int x, int y) {
    for (bool clamp : {false, true}) {
        read_both_ways<<<1, 1>>>(s, x, y, clamp, (T *)result);
        show_result(fmt("%zu bytes at %d, %d, %s", sizeof(T), x, y, clamp ? "clamped" : "zero outside"));
    }
}

__global__ void write_clamped(cudaSurfaceObject_t s) { surf2Dwrite(0xabcdefu, s, 40, 9, cudaBoundaryModeClamp); }

__global__ void read_layer(cudaSurfaceObject_t s, int layer, uint4 *out) {
    out->x = surf2DLayeredread<u32>(s, 0, 0, layer, cudaBoundaryModeZero);
    out->y = surf2DLayeredread<u32>(s, 0, 0, layer, cudaBoundaryModeClamp);
}

static void surfaces() {
    cudaSurfaceObject_t s = surface(words({5, 2}));
    read<u8>(s, 5, 1), read<u8>(s, 25, 0), read<u8>(s, -3, 5);
    read<unsigned short>(s, 18, 0);
    read<uint2>(s, 8, 0), read<uint2>(s, 16, 0), read<uint2>(s, 32, 0);
    read<uint4>(s, 0, 1), read<uint4>(s, 16, 0);
    write_clamped<<<1, 1>>>(s);
    read<u32>(s, 16, 1);
    s = surface(words({2, 2, 3}, cudaArraySurfaceLoadStore | cudaArrayLayered));
    for (int layer : {1, -1, 3}) {
        read_layer<<<1, 1>>>(s, layer, result);
        show_result(fmt("layer %d", layer));
    }
}

// Each lane reads through its own texture.
__global__ void read_many(const Texture *textures, uint4 *out) {
    atomicAdd(&out->x, tex1D<u32>(textures[threadIdx.x % 3], 0) * threadIdx.x);
}

static void attempt(const char *label, cudaResourceDesc resource, cudaTextureDesc desc = sampler(0)) {
    Texture made;
    probe(label, cudaCreateTextureObject(&made, &resource, &desc, nullptr));
}

static void creation() {
    Resource plain = words({4, 4}, 0);
    cudaSurfaceObject_t s;
    probe("surface on an array without the flag", cudaCreateSurfaceObject(&s, &plain.desc));
    attempt("bad address mode", plain.desc, sampler(0, cudaTextureAddressMode(7)));
    attempt("integers between levels", plain.desc, sampler(BetweenLevels));
    attempt("unit read of halves", array(format(cudaChannelFormatKindFloat, 16, 1), {4}, random_bits).desc,
            sampler(UnitRead));
    attempt("filtered buffer of integers", linear(Word, 8, random_bits).desc, sampler(Filtered));
    cudaResourceDesc buffer = linear(Float, 1024, random_bits).desc;
    for (size_t size : {0, 6, 8192, 1 << 26}) {
        buffer.res.linear.sizeInBytes = size;
        attempt(fmt("buffer of %zu bytes in 4096", size).c_str(), buffer);
    }
    alignas(512) static char host[64];
    buffer.res.linear = {host, Float, sizeof host};
    attempt("buffer in host memory", buffer);
    cudaResourceDesc rows = pitched(Float, 128, 2, random_bits).desc;
    for (size_t height : {3, 60000, 70000}) {
        rows.res.pitch2D.height = height;
        attempt(fmt("%zu rows in 2", height).c_str(), rows);
    }

    CUDA_RESOURCE_DESC resource = {CU_RESOURCE_TYPE_ARRAY};
    resource.res.array.hArray = CUarray(plain.desc.res.array.array);
    for (unsigned flags : {0, CU_TRSF_READ_AS_INTEGER})
        for (CUfilter_mode filter : {CU_TR_FILTER_MODE_POINT, CU_TR_FILTER_MODE_LINEAR}) {
            CUDA_TEXTURE_DESC desc = {{}, filter, flags};
            CUtexObject made;
            probe(fmt("driver, words, flags %u, filter %d", flags, filter),
                  cuTexObjectCreate(&made, &resource, &desc, nullptr));
        }
}

static void lifetimes() {
    std::vector<Texture> three;
    for (u32 value : {1, 100, 10000}) three.push_back(texture(array(Word, {1}, [=] { return value; })));
    read_many<<<1, 32>>>(upload(three), result);
    for (Texture one : three) CK(cudaDestroyTextureObject(one));
    show_result("three textures in a warp, destroyed right after the launch");
    cudaResourceDesc resource;
    SHOW(cudaDestroyTextureObject(three[0]));
    SHOW(cudaGetTextureObjectResourceDesc(&resource, three[0]));
    SHOW(cudaDestroyTextureObject(0));
    SHOW(cudaDestroySurfaceObject(0));
    SHOW(cuTexObjectDestroy(0));

    for (Format f : {Word, Float}) {
        Texture made = texture(array(f, {4}, random_bits), sampler(0, cudaAddressModeWrap));
        cudaTextureDesc runtime;
        CUDA_TEXTURE_DESC driver;
        cudaResourceViewDesc view;
        CK(cudaGetTextureObjectTextureDesc(&runtime, made));
        CK(cuTexObjectGetTextureDesc(&driver, made));
        show("read back",
             fmt("mode %d, read mode %d, flags %x", runtime.addressMode[0], runtime.readMode, driver.flags));
        SHOW(cudaGetTextureObjectResourceViewDesc(&view, made));
    }
}

int main() {
    result = zeros<uint4>(1);
    creation();
    lifetimes();
    surfaces();
}
