// Seeded random copies and fills, many of them wrong in one way or several. Each line has the codes of a run of calls,
// and a hash of what they left in memory. With an argument, each call is shown by itself.
#include "graphs.h"

static Rng rng;
static bool verbose;
static std::string described;
static cudaStream_t stream;

template <class T> static T pick(std::initializer_list<T> choices) {
    return choices.begin()[rng.range(0, int(choices.size()) - 1)];
}

static bool oneIn(int n) { return rng.range(1, n) == 1; }

enum Space { Pageable, Pinned, Managed, Device, Line, Plane, Volume, Layers, Wide, SPACES };
static const char *const spaceNames[] = {"pageable", "pinned", "managed", "device", "line",
                                         "plane",    "volume", "layers",  "wide"};
enum { LINEAR_SIZE = 4096, PAGEABLE_SIZE = 1 << 17 }; // no call can overrun the pageable memory

struct Store {
    u8 *pointer;
    cudaArray_t array;
    cudaExtent extent;
    size_t element, size;
};
static Store stores[2][SPACES]; // destinations and sources

static cudaMemcpy3DParms wholeArray(const Store &store, Bytes &bytes, cudaMemcpyKind kind) {
    cudaExtent e = {store.extent.width, std::max<size_t>(store.extent.height, 1),
                    std::max<size_t>(store.extent.depth, 1)};
    bytes.resize(e.width * e.height * e.depth * store.element);
    cudaMemcpy3DParms p = {};
    (kind == H2D ? p.dstArray : p.srcArray) = store.array;
    (kind == H2D ? p.srcPtr : p.dstPtr) = {bytes.data(), e.width * store.element, e.width, e.height};
    p.extent = e;
    p.kind = kind;
    return p;
}

static Store makeStore(Space space) {
    static const cudaExtent extents[] = {{16, 0, 0}, {16, 6, 0}, {16, 6, 4}, {16, 0, 4}, {8, 6, 4}};
    Store store = {.element = 1, .size = space == Pageable ? PAGEABLE_SIZE : LINEAR_SIZE};
    if (space == Pageable) store.pointer = new u8[store.size];
    if (space == Pinned) store.pointer = pinned<u8>(store.size);
    if (space == Managed) CK(cudaMallocManaged(&store.pointer, store.size));
    if (space == Device) store.pointer = zeros<u8>(store.size);
    if (space < Line) return store;
    cudaChannelFormatDesc desc = space == Wide ? cudaCreateChannelDesc<float2>() : cudaCreateChannelDesc<int>();
    store.extent = extents[space - Line];
    store.element = space == Wide ? 8 : 4;
    CK(cudaMalloc3DArray(&store.array, &desc, store.extent, space == Layers ? cudaArrayLayered : 0));
    return store;
}

static void scramble(const Store &store) {
    Bytes bytes = Rng{u64(&store - stores[0])}.values(store.size);
    cudaMemcpy3DParms p = store.array ? wholeArray(store, bytes, H2D) : cudaMemcpy3DParms{};
    CK(store.array ? cudaMemcpy3D(&p) : cudaMemcpy(store.pointer, bytes.data(), store.size, cudaMemcpyDefault));
}

// Leaves the memory as it was at first.
static u64 takeHash(const Store &store) {
    Bytes bytes;
    SYNC();
    if (store.array) {
        cudaMemcpy3DParms p = wholeArray(store, bytes, D2H);
        CK(cudaMemcpy3D(&p));
    } else {
        bytes = download(store.pointer, store.size);
    }
    scramble(store);
    SYNC();
    return fnv(bytes);
}

struct Side {
    Space space;
    const Store *store;
    u8 *pointer;
    size_t pitch, rows, x, y, z;

    bool onHost() const { return space <= Pinned; }
    cudaPitchedPtr pitched() const { return {pointer, pitch, pitch, rows}; }
    CUmemorytype type() const {
        if (store->array) return CU_MEMORYTYPE_ARRAY;
        return oneIn(4) ? CU_MEMORYTYPE_UNIFIED : onHost() != oneIn(12) ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    }
};

struct Case {
    Side dst, src;
    cudaExtent extent; // the width counts bytes
    cudaMemcpyKind kind;
};

static Side makeSide(int which, Space first, Space last, cudaExtent extent, int dimensions) {
    Side side = {Space(rng.range(first, last))};
    side.store = &stores[which][side.space];
    size_t offset = oneIn(10) ? LINEAR_SIZE - pick({8, 64, 256}) : pick({0, 0, 0, 1, 16});
    side.pointer = side.store->array ? nullptr : side.store->pointer + offset;
    side.x = pick({0, 0, 0, 0, 0, 0, 2, 4, 8, 48});
    side.y = dimensions > 1 ? pick({0, 0, 0, 0, 0, 1, 3, 6}) : 0;
    side.z = dimensions > 2 ? pick({0, 0, 0, 0, 0, 1, 3}) : 0;
    side.pitch = oneIn(8) ? pick<size_t>({0, 3, extent.width / 2}) : extent.width + pick({0, 0, 3, 16, 64, 128});
    side.rows = oneIn(8) ? pick<size_t>({0, 1}) : extent.height + pick({0, 0, 1, 4, 8});
    described += fmt(" %s+%zu p%zu r%zu @%zu,%zu,%zu;", spaceNames[side.space], side.pointer ? offset : 0, side.pitch,
                     side.rows, side.x, side.y, side.z);
    return side;
}

struct Spaces {
    Space first, last;
};
constexpr Spaces linear = {Pageable, Device}, anywhere = {Pageable, Wide};

static Case makeCase(int dimensions, Spaces to, Spaces from) {
    Case c;
    c.extent.width = oneIn(30) ? 0 : pick({1, 4, 6, 8, 8, 16, 16, 32, 64, 72});
    c.extent.height = dimensions < 2 ? 1 : oneIn(30) ? 0 : pick({1, 1, 1, 2, 3, 6});
    c.extent.depth = dimensions < 3 ? 1 : oneIn(30) ? 0 : pick({1, 1, 1, 2, 4});
    c.dst = makeSide(0, to.first, to.last, c.extent, dimensions);
    c.src = makeSide(1, from.first, from.last, c.extent, dimensions);
    c.kind = cudaMemcpyKind(oneIn(8) ? rng.range(0, 5) : oneIn(4) ? 4 : !c.dst.onHost() + 2 * !c.src.onHost());
    described += fmt(" %zux%zux%zu kind %d", c.extent.width, c.extent.height, c.extent.depth, c.kind);
    return c;
}

static size_t elementOf(const Case &c) { return (c.dst.store->array ? c.dst : c.src).store->element; }

static cudaMemcpy3DParms runtimeParams(const Case &c) {
    size_t unit = elementOf(c);
    return {c.src.store->array,
            {c.src.x / unit, c.src.y, c.src.z},
            c.src.pitched(),
            c.dst.store->array,
            {c.dst.x / unit, c.dst.y, c.dst.z},
            c.dst.pitched(),
            {(c.extent.width + unit - 1) / unit, c.extent.height, c.extent.depth},
            c.kind};
}

template <class Params> static Params driverParams(const Case &c) {
    Params p = {};
#define SET_SIDE(side)                                                                                                 \
    p.side##XInBytes = c.side.x, p.side##Y = c.side.y, p.side##MemoryType = c.side.type(),                             \
    p.side##Host = c.side.pointer, p.side##Device = (CUdeviceptr)c.side.pointer,                                       \
    p.side##Array = (CUarray)c.side.store->array, p.side##Pitch = c.side.pitch
    SET_SIDE(dst), SET_SIDE(src);
    described += fmt(" types %d %d", p.dstMemoryType, p.srcMemoryType);
    p.WidthInBytes = c.extent.width;
    p.Height = c.extent.height;
    return p;
}

static int launchNode(cudaGraph_t graph, cudaError_t added) {
    if (!added) {
        cudaGraphExec_t exec = instantiate(graph);
        CK(cudaGraphLaunch(exec, stream));
        CK(cudaGraphExecDestroy(exec));
    }
    CK(cudaGraphDestroy(graph));
    return added;
}

static int copy2D(Case c) {
    auto [width, height, depth] = c.extent;
    const Side &d = c.dst, &s = c.src;
    cudaArray_t to = d.store->array, from = s.store->array;
    if (to && from) return cudaMemcpy2DArrayToArray(to, d.x, d.y, from, s.x, s.y, width, height, c.kind);
    if ((to && !s.pitch) || (from && !d.pitch)) return -1; // NVIDIA's runtime divides by it
    if (to) return cudaMemcpy2DToArray(to, d.x, d.y, s.pointer, s.pitch, width, height, c.kind);
    if (from) return cudaMemcpy2DFromArrayAsync(d.pointer, d.pitch, from, s.x, s.y, width, height, c.kind, stream);
    return cudaMemcpy2D(d.pointer, d.pitch, s.pointer, s.pitch, width, height, c.kind);
}

static int copyWrapping(Case c) {
    size_t count = c.extent.width * c.extent.height;
    if (c.kind > cudaMemcpyDefault) return -1; // NVIDIA's runtime may do nothing, and call that success
    const Side &d = c.dst, &s = c.src;
    cudaArray_t to = d.store->array, from = s.store->array;
    if (to && from) return cudaMemcpyArrayToArray(to, d.x, d.y, from, s.x, s.y, count, c.kind);
    if (to) return cudaMemcpyToArray(to, d.x, d.y, s.pointer, count, c.kind);
    if (from) return cudaMemcpyFromArray(d.pointer, from, s.x, s.y, count, c.kind);
    return cudaMemcpyAsync(d.pointer, s.pointer, count, c.kind, stream);
}

static int copy3D(Case c) {
    cudaMemcpy3DParms p = runtimeParams(c);
    return cudaMemcpy3D(&p);
}

static int copy3DPeer(Case c) {
    cudaMemcpy3DParms p = runtimeParams(c);
    cudaMemcpy3DPeerParms peer = {p.srcArray, p.srcPos, p.srcPtr, 0, p.dstArray, p.dstPos, p.dstPtr, 0, p.extent};
    return cudaMemcpy3DPeer(&peer);
}

static int copyNode(Case c) {
    cudaMemcpy3DParms p = runtimeParams(c);
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node;
    return launchNode(graph, cudaGraphAddMemcpyNode(&node, graph, nullptr, 0, &p));
}

static cudaMemcpy3DOperand operandOf(const Side &side, size_t unit) {
    cudaMemcpy3DOperand operand = {side.pointer ? cudaMemcpyOperandTypePointer : cudaMemcpyOperandTypeArray};
    if (side.pointer)
        operand.op.ptr = {side.pointer, side.pitch / unit, side.rows};
    else
        operand.op.array = {side.store->array, {side.x / unit, side.y, side.z}};
    return operand;
}

static int copyBatch(Case c) {
    cudaMemcpy3DBatchOp op = {operandOf(c.src, elementOf(c)), operandOf(c.dst, elementOf(c)), runtimeParams(c).extent,
                              cudaMemcpySrcAccessOrderStream};
    return cudaMemcpy3DBatchAsync(1, &op, 0, stream);
}

static int driver1D(Case c) {
    CUarray to = (CUarray)c.dst.store->array, from = (CUarray)c.src.store->array;
    CUdeviceptr d = (CUdeviceptr)c.dst.pointer, s = (CUdeviceptr)c.src.pointer;
    size_t count = c.extent.width;
    if (to && from) return cuMemcpyAtoA(to, c.dst.x, from, c.src.x, count);
    if (to)
        return c.kind == H2D ? cuMemcpyHtoA(to, c.dst.x, c.src.pointer, count) : cuMemcpyDtoA(to, c.dst.x, s, count);
    if (from)
        return c.kind == D2H ? cuMemcpyAtoH(c.dst.pointer, from, c.src.x, count)
                             : cuMemcpyAtoD(d, from, c.src.x, count);
    return c.kind == H2D   ? cuMemcpyHtoD(d, c.src.pointer, count)
           : c.kind == D2H ? cuMemcpyDtoH(c.dst.pointer, s, count)
           : c.kind == D2D ? cuMemcpyDtoD(d, s, count)
                           : cuMemcpy(d, s, count);
}

template <auto copy> static int driver2D(Case c) {
    auto p = driverParams<CUDA_MEMCPY2D>(c);
    return copy(&p);
}

static int driver3D(Case c) {
    auto p = driverParams<CUDA_MEMCPY3D>(c);
    p.dstZ = c.dst.z, p.srcZ = c.src.z, p.dstHeight = c.dst.rows, p.srcHeight = c.src.rows, p.Depth = c.extent.depth;
    return cuMemcpy3D(&p);
}

static int fill2D(Case c) { return cudaMemset2D(c.dst.pointer, c.dst.pitch, 0x1a5, c.extent.width, c.extent.height); }

static int fill3D(Case c) {
    // A GPU fills slice by slice, and lets a later one land in the next allocation.
    if (c.dst.pointer - c.dst.store->pointer > LINEAR_SIZE / 2) c.extent.depth = 1;
    if (c.dst.pitch * c.dst.rows * c.extent.depth > LINEAR_SIZE / 2) c.extent.depth = 1;
    return cudaMemset3D(c.dst.pitched(), 0x1a5, c.extent);
}

static int fillWords(Case c) {
    return cuMemsetD2D32((CUdeviceptr)c.dst.pointer, c.dst.pitch, 0x12345678, c.extent.width / 4, c.extent.height);
}

static int fillNode(Case c) {
    unsigned size = pick({1, 2, 4}), value = 0x12345678 >> (32 - 8 * size);
    described += fmt(" element %u", size);
    cudaMemsetParams p = {c.dst.pointer, c.dst.pitch, value, size, c.extent.width / size, c.extent.height};
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node;
    return launchNode(graph, cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &p));
}

static struct Family {
    const char *name;
    int (*call)(Case);
    int dimensions, runs;
    Spaces to, from;
} const families[] =
    {
        {"copy2D", copy2D, 2, 20, anywhere, anywhere},
        {"copy2DLinear", copy2D, 2, 10, linear, linear},
        {"copyWrapping", copyWrapping, 2, 20, anywhere, anywhere},
        {"copy3D", copy3D, 3, 40, anywhere, anywhere},
        {"copy3DLinear", copy3D, 3, 20, linear, linear},
        {"copy3DPeer", copy3DPeer, 3, 10, anywhere, anywhere},
        {"copyNode", copyNode, 3, 20, anywhere, anywhere},
        {"copyBatch", copyBatch, 3, 20, anywhere, anywhere},
        {"driver1D", driver1D, 1, 15, anywhere, anywhere},
        {"driver2D", driver2D<cuMemcpy2D>, 2, 30, anywhere, anywhere},
        {"driver2DUnaligned", driver2D<cuMemcpy2DUnaligned>, 2, 10, anywhere, anywhere},
        {"driver3D", driver3D, 3, 40, anywhere, anywhere},
        {"driver3DLinear", driver3D, 3, 20, linear, linear},
        {"fill2D", fill2D, 2, 8, linear, linear},
        {"fill3D", fill3D, 3, 15, linear, linear},
        {"fillWords", fillWords, 2, 8, linear, linear},
        {"fillNode", fillNode, 2, 10, linear, linear},
},
        *family;

static void runFamily() {
    enum { RUN = 32 };
    stream = newStream();
    for (auto &side : stores)
        for (int space = 0; space < SPACES; space++) scramble(side[space] = makeStore(Space(space)));
    SYNC();
    rng = {fnv(family->name, strlen(family->name))};
    for (int run = 0; run < family->runs; run++) {
        std::string codes;
        u64 hash = 0;
        for (int i = 0; i < RUN; i++) {
            described.clear();
            Case c = makeCase(family->dimensions, family->to, family->from);
            int code = family->call(c);
            cudaGetLastError();
            u64 result = takeHash(*c.dst.store);
            if (verbose) show(family->name + described, fmt("%d %08x", code, u32(result)));
            codes += fmt("%d ", code);
            hash = fnv(&result, sizeof result, hash);
        }
        if (!verbose) show(fmt("%d", run), codes + fmt("%016llx", hash));
    }
}

int main(int argc, char **) {
    verbose = argc > 1;
    for (family = families; family != std::end(families); family++) section(family->name, runFamily);
}
