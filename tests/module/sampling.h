// Makes textures of any shape and format from bytes, and reads them with each form of instruction.
#pragma once
#include "harness.h"

#include <functional>

// A 64-bit linear congruential generator, on whose numbers the recorded results depend.
static u64 random_state = 1;

inline u32 random_bits() {
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return random_state >> 32;
}

inline int random_int(int low, int high) { return low + int(random_bits() % u32(high - low + 1)); }
inline float random_float(double low, double high) {
    return float(low + (high - low) * (random_bits() / 4294967296.0));
}

inline u32 bits_of(float value) { return bitsAs<u32>(value); }

typedef cudaTextureObject_t Texture;

// Coordinates, a layer, and then a level of detail or the gradients.
struct Point {
    float x, y, z;
    int layer;
    float a, b, c, d;
};
typedef std::vector<Point> Points;

enum Read {
    Fetch1D,
    Fetch2D,
    Tex1D,
    Tex2D,
    Tex3D,
    Layered1D,
    Layered2D,
    Cube,
    LayeredCube,
    Level1D,
    Level2D,
    Level3D,
    LevelCube,
    Gradient1D,
    Gradient2D,
    Offset2D,
    Gather,
    GatherOffset
};

#define READ(instruction, operands, ...)                                                                               \
    asm(instruction " {%0, %1, %2, %3}, " operands ";"                                                                 \
        : "=r"(v.x), "=r"(v.y), "=r"(v.z), "=r"(v.w)                                                                   \
        : "l"(t), __VA_ARGS__)

// Reads all four results as they come, which the functions of the CUDA headers would narrow.
__global__ void read_points(Read read, Texture t, const Point *points, uint4 *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Point p = points[i];
    uint4 v = {};
    switch (read) {
    case Fetch1D: READ("tex.1d.v4.u32.s32", "[%4, {%5}]", "r"(int(p.x))); break;
    case Fetch2D: READ("tex.2d.v4.u32.s32", "[%4, {%5, %6}]", "r"(int(p.x)), "r"(int(p.y))); break;
    case Tex1D: READ("tex.1d.v4.u32.f32", "[%4, {%5}]", "f"(p.x)); break;
    case Tex2D: READ("tex.2d.v4.u32.f32", "[%4, {%5, %6}]", "f"(p.x), "f"(p.y)); break;
    case Tex3D: READ("tex.3d.v4.u32.f32", "[%4, {%5, %6, %7, %7}]", "f"(p.x), "f"(p.y), "f"(p.z)); break;
    case Layered1D: READ("tex.a1d.v4.u32.f32", "[%4, {%5, %6}]", "r"(p.layer), "f"(p.x)); break;
    case Layered2D: READ("tex.a2d.v4.u32.f32", "[%4, {%5, %6, %7, %7}]", "r"(p.layer), "f"(p.x), "f"(p.y)); break;
    case Cube: READ("tex.cube.v4.u32.f32", "[%4, {%5, %6, %7, %7}]", "f"(p.x), "f"(p.y), "f"(p.z)); break;
    case LayeredCube:
        READ("tex.acube.v4.u32.f32", "[%4, {%5, %6, %7, %8}]", "r"(p.layer), "f"(p.x), "f"(p.y), "f"(p.z));
        break;
    case Level1D: READ("tex.level.1d.v4.u32.f32", "[%4, {%5}], %6", "f"(p.x), "f"(p.a)); break;
    case Level2D: READ("tex.level.2d.v4.u32.f32", "[%4, {%5, %6}], %7", "f"(p.x), "f"(p.y), "f"(p.a)); break;
    case Level3D:
        READ("tex.level.3d.v4.u32.f32", "[%4, {%5, %6, %7, %7}], %8", "f"(p.x), "f"(p.y), "f"(p.z), "f"(p.a));
        break;
    case LevelCube:
        READ("tex.level.cube.v4.u32.f32", "[%4, {%5, %6, %7, %7}], %8", "f"(p.x), "f"(p.y), "f"(p.z), "f"(p.a));
        break;
    case Gradient1D: READ("tex.grad.1d.v4.u32.f32", "[%4, {%5}], {%6}, {%7}", "f"(p.x), "f"(p.a), "f"(p.c)); break;
    case Gradient2D:
        READ("tex.grad.2d.v4.u32.f32", "[%4, {%5, %6}], {%7, %8}, {%9, %10}", "f"(p.x), "f"(p.y), "f"(p.a), "f"(p.b),
             "f"(p.c), "f"(p.d));
        break;
    case Offset2D:
        READ("tex.2d.v4.u32.f32", "[%4, {%5, %6}], {%7, %8}", "f"(p.x), "f"(p.y), "r"(int(p.a)), "r"(int(p.b)));
        break;
    case Gather: READ("tld4.g.2d.v4.u32.f32", "[%4, {%5, %6}]", "f"(p.x), "f"(p.y)); break;
    case GatherOffset:
        READ("tld4.r.2d.v4.u32.f32", "[%4, {%5, %6}], {%7, %8}", "f"(p.x), "f"(p.y), "r"(int(p.a)), "r"(int(p.b)));
        break;
    }
    out[i] = v;
}

typedef cudaChannelFormatDesc Format;

inline Format format(cudaChannelFormatKind kind, int bits, int channels) {
    return {bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind};
}

inline size_t size_of(Format f) { return (f.x + f.y + f.z + f.w) / 8; }

// Gives the bits of each channel of each texel in turn.
typedef std::function<u32()> Values;

struct Resource {
    cudaResourceDesc desc;
    std::vector<u8> bytes;
};

inline const u8 *generate(Resource &resource, Format f, size_t texels, const Values &next) {
    size_t start = resource.bytes.size();
    random_state = 3 + start;
    for (size_t i = 0; i < texels * size_of(f) * 8 / f.x; i++) {
        u32 value = next();
        resource.bytes.insert(resource.bytes.end(), (u8 *)&value, (u8 *)&value + f.x / 8);
    }
    return &resource.bytes[start];
}

inline void fill(Resource &resource, cudaArray_t array, const Values &next) {
    Format f;
    cudaExtent size;
    unsigned flags;
    CK(cudaArrayGetInfo(&f, &size, &flags, array));
    cudaMemcpy3DParms copy = {};
    copy.extent = {size.width, size.height ? size.height : 1, size.depth ? size.depth : 1};
    const u8 *bytes = generate(resource, f, copy.extent.width * copy.extent.height * copy.extent.depth, next);
    copy.srcPtr = {(void *)bytes, size.width * size_of(f), size.width, copy.extent.height};
    copy.dstArray = array;
    copy.kind = cudaMemcpyHostToDevice;
    CK(cudaMemcpy3D(&copy));
}

inline Resource array(Format f, cudaExtent size, const Values &next, unsigned flags = 0) {
    Resource resource = {};
    resource.desc.resType = cudaResourceTypeArray;
    CK(cudaMalloc3DArray(&resource.desc.res.array.array, &f, size, flags));
    fill(resource, resource.desc.res.array.array, next);
    return resource;
}

inline Resource mipmap(Format f, cudaExtent size, unsigned levels, const std::function<u32(unsigned level)> &next,
                       unsigned flags = 0) {
    Resource resource = {};
    resource.desc.resType = cudaResourceTypeMipmappedArray;
    CK(cudaMallocMipmappedArray(&resource.desc.res.mipmap.mipmap, &f, size, levels, flags));
    for (unsigned level = 0; level < levels; level++) {
        cudaArray_t one;
        CK(cudaGetMipmappedArrayLevel(&one, resource.desc.res.mipmap.mipmap, level));
        fill(resource, one, [&] { return next(level); });
    }
    return resource;
}

inline Resource linear(Format f, size_t texels, const Values &next) {
    Resource resource = {};
    generate(resource, f, texels, next);
    resource.desc.resType = cudaResourceTypeLinear;
    resource.desc.res.linear = {upload(resource.bytes), f, resource.bytes.size()};
    return resource;
}

inline Resource pitched(Format f, size_t width, size_t height, const Values &next) {
    Resource resource = {};
    size_t pitch = (width * size_of(f) + 31) / 32 * 32;
    generate(resource, f, pitch / size_of(f) * height, next);
    resource.desc.resType = cudaResourceTypePitch2D;
    resource.desc.res.pitch2D = {upload(resource.bytes), f, width, height, pitch};
    return resource;
}

enum Option { Filtered = 1, Normalized = 2, UnitRead = 4, BetweenLevels = 8, Seamless = 16, Srgb = 32 };

inline cudaTextureDesc sampler(unsigned options, cudaTextureAddressMode mode = cudaAddressModeClamp) {
    cudaTextureDesc desc = {};
    desc.addressMode[0] = desc.addressMode[1] = desc.addressMode[2] = mode;
    desc.filterMode = options & Filtered ? cudaFilterModeLinear : cudaFilterModePoint;
    desc.normalizedCoords = !!(options & Normalized);
    desc.readMode = options & UnitRead ? cudaReadModeNormalizedFloat : cudaReadModeElementType;
    desc.mipmapFilterMode = options & BetweenLevels ? cudaFilterModeLinear : cudaFilterModePoint;
    desc.seamlessCubemap = !!(options & Seamless);
    desc.sRGB = !!(options & Srgb);
    desc.maxMipmapLevelClamp = 99;
    return desc;
}

enum { POINT_COUNT = 2048 };

// Points and texels each start their own run of random numbers, so no test depends on what ran before it.
inline Points points(const std::function<Point(int index)> &make) {
    random_state = 2;
    Points all;
    for (int i = 0; i < POINT_COUNT; i++) all.push_back(make(i));
    return all;
}

inline std::vector<uint4> read_all(Read read, const Resource &resource, const cudaTextureDesc &desc, const Points &at,
                                   const cudaResourceViewDesc *view = nullptr) {
    Texture texture;
    CK(cudaCreateTextureObject(&texture, &resource.desc, &desc, view));
    Point *device_points = upload(at);
    uint4 *out = zeros<uint4>(at.size());
    read_points<<<POINT_COUNT / 128, 128>>>(read, texture, device_points, out);
    std::vector<uint4> results = download(out, at.size());
    CK(cudaFree(device_points));
    CK(cudaFree(out));
    CK(cudaDestroyTextureObject(texture));
    return results;
}

// Prints a hash of all that read_all gives.
template <class... Args> void sample(const std::string &label, const Args &...args) {
    showHash(label, read_all(args...));
}
