// Textures, loading, batches, sharing and the rarer kinds of graph at the edges of what the reference says.
#include "graphs.h"

static void errorTexts() {
    for (int code = 0; code < 1000; code++) {
        const char *name = nullptr, *text = nullptr;
        if (cuGetErrorName(CUresult(code), &name) || cuGetErrorString(CUresult(code), &text)) continue;
        if (strcmp(text, cudaGetErrorString(cudaError_t(code)))) show(name, text);
    }
    show("an unknown code", cudaGetErrorString(cudaError_t(12345)));
}

static int tryTexture(const cudaResourceDesc &resource, cudaTextureDesc sampler = {},
                      const cudaResourceViewDesc *view = nullptr) {
    cudaTextureObject_t texture;
    int code = cudaCreateTextureObject(&texture, &resource, &sampler, view);
    if (!code) CK(cudaDestroyTextureObject(texture));
    cudaGetLastError();
    return code;
}

static void pitchedTextures() {
    u8 *device = zeros<u8>(1 << 16);
    cudaResourceDesc resource = {cudaResourceTypePitch2D};
    for (size_t offset : {0, 32, 256, 512})
        for (size_t pitch : {0, 16, 32, 48, 64, 2097120, 2097152}) {
            std::string line;
            for (auto [width, height] : {std::pair{0, 1}, {1, 0}, {8, 1}, {8, 2}, {9, 1}, {9, 2}, {17, 2}}) {
                resource.res.pitch2D = {device + offset, cudaCreateChannelDesc<float>(), size_t(width), size_t(height),
                                        pitch};
                line += fmt(" %d", tryTexture(resource));
            }
            show(fmt("offset %zu, pitch %zu", offset, pitch), line);
        }
    resource.resType = cudaResourceTypeLinear;
    for (size_t offset : {0, 4, 16, 32, 256, 512}) {
        resource.res.linear = {device + offset, cudaCreateChannelDesc<float>(), 64};
        showInt(fmt("a buffer at offset %zu", offset), tryTexture(resource));
    }
    for (size_t size : {size_t(1) << 28, (size_t(1) << 28) + 1, size_t(1) << 30, (size_t(1) << 30) + 1}) {
        resource.res.linear = {device, cudaCreateChannelDesc<u8>(), size};
        showInt(fmt("a buffer of %zu bytes", size), tryTexture(resource));
    }
    resource.resType = cudaResourceType(9);
    SHOW(tryTexture(resource));
}

static void arrayTextures() {
    cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {};
    cudaSurfaceObject_t surface;
    cudaTextureObject_t texture;
    SHOW(tryTexture(resource));
    PROBE(cudaCreateSurfaceObject(&surface, &resource));
    CK(cudaMallocArray(&resource.res.array.array, &floats, 8, 4));
    PROBE(cudaCreateTextureObject(&texture, &resource, nullptr, nullptr));
    SHOW(tryTexture(resource, {.filterMode = cudaTextureFilterMode(2)}));
    SHOW(tryTexture(resource, {.readMode = cudaTextureReadMode(2)}));
    SHOW(tryTexture(resource, {.sRGB = 1}));
    SHOW(tryTexture(resource, {.mipmapFilterMode = cudaTextureFilterMode(2)}));
    for (cudaResourceViewDesc view :
         std::initializer_list<cudaResourceViewDesc>{{cudaResViewFormatNone, 8, 4},
                                                     {cudaResViewFormatFloat1, 8, 4},
                                                     {cudaResViewFormatFloat1, 0, 0},
                                                     {cudaResViewFormatFloat1, 4, 4},
                                                     {cudaResViewFormatFloat1, 8, 8},
                                                     {cudaResViewFormatFloat1, 8, 4, 1},
                                                     {cudaResViewFormatFloat2, 8, 4},
                                                     {cudaResViewFormatUnsignedChar4, 8, 4},
                                                     {cudaResViewFormatFloat1, 8, 4, 0, 0, 1},
                                                     {cudaResViewFormatFloat1, 8, 4, 0, 0, 0, 0, 1},
                                                     {cudaResourceViewFormat(99), 8, 4}})
        showInt(fmt("view %d of %zu x %zu x %zu to level %u and layer %u", view.format, view.width, view.height,
                    view.depth, view.lastMipmapLevel, view.lastLayer),
                tryTexture(resource, {}, &view));
    cudaResourceDesc levels = {cudaResourceTypeMipmappedArray}, layers = {};
    CK(cudaMallocMipmappedArray(&levels.res.mipmap.mipmap, &floats, {8, 4, 2}, 3));
    CK(cudaMalloc3DArray(&layers.res.array.array, &floats, {8, 4, 3}, cudaArrayLayered));
    for (size_t depth : {0, 1, 2, 3}) {
        cudaResourceViewDesc whole = {cudaResViewFormatFloat1, 8, 4, depth, 1, 2}, half = whole, some = whole;
        half.width = 4, half.height = 2;
        some.firstMipmapLevel = some.lastMipmapLevel = 0, some.firstLayer = 1, some.lastLayer = 2;
        show(fmt("views %zu deep", depth), fmt("%d %d %d", tryTexture(levels, {}, &whole),
                                               tryTexture(levels, {}, &half), tryTexture(layers, {}, &some)));
    }
    CK(cudaCreateSurfaceObject(&surface, &resource));
    cudaTextureDesc sampler = {};
    CK(cudaCreateTextureObject(&texture, &resource, &sampler, nullptr));
    CK(cudaFreeArray(resource.res.array.array));
    PROBE(cudaDestroyTextureObject(texture));
    PROBE(cudaDestroySurfaceObject(surface));
}

static void batches() {
    u8 *a = zeros<u8>(64), *b = upload(Rng{1}.values(64)), own[8] = {};
    cudaStream_t stream = newStream();
    void *dsts[] = {a, a + 16};
    const void *srcs[] = {b, b + 32};
    size_t sizes[] = {8, 8}, starts[] = {0, 1, 2};
    cudaMemcpyAttributes how[3] = {
        {cudaMemcpySrcAccessOrderStream}, {cudaMemcpySrcAccessOrderAny}, {cudaMemcpySrcAccessOrderAny}};
    auto copy = [&](size_t attributes = 1) {
        return cudaMemcpyBatchAsync(dsts, srcs, sizes, 2, how, starts, attributes, stream);
    };
    PROBE(copy(0));
    PROBE(copy(3));
    PROBE((sizes[1] = 0, copy()));
    PROBE((dsts[1] = nullptr, copy()));
    PROBE((sizes[1] = 8, copy()));
    PROBE((dsts[1] = a + 60, copy()));
    PROBE((dsts[1] = own, copy()));
    PROBE((srcs[1] = own, dsts[1] = a + 16, copy()));
    PROBE((how[0].flags = 1, copy()));
    PROBE((how[0].flags = 2, copy()));
    PROBE((how[0].flags = 0, starts[1] = 0, copy(2)));
    PROBE(cudaMemcpyBatchAsync(dsts, srcs, sizes, 2, how, starts, 1, cudaStreamPerThread));
    cudaGraph_t graph;
    CK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    PROBE(copy());
    PROBE(cudaStreamEndCapture(stream, &graph));
}

static void loading() {
    CUmodule module;
    CUfunction function;
    CUlinkState link;
    CUdeviceptr address;
    void *image;
    size_t size;
    CK(cudaFree(nullptr));
    std::string ptx = appendPtx;
    PROBE(cuModuleLoadData(&module, ".version 7.0\n.target sm_80\n.address_size 64\n"));
    CUjit_option option = CUjit_option(99);
    void *value = nullptr;
    PROBE(cuModuleLoadDataEx(&module, appendPtx, 1, &option, &value));
    PROBE(cuModuleLoadDataEx(&module, appendPtx, 1, nullptr, nullptr));
    PROBE(cuModuleLoadFatBinary(&module, appendPtx));
    CK(cuModuleLoadData(&module, appendPtx));
    PROBE(cuModuleGetFunction(&function, module, "three"));
    PROBE(cuModuleGetFunction(&function, module, ""));
    PROBE(cuModuleGetGlobal(&address, &size, module, nullptr));
    CK(cuLinkCreate(0, nullptr, nullptr, &link));
    PROBE(cuLinkComplete(link, &image, &size));
    CK(cuLinkCreate(0, nullptr, nullptr, &link));
    PROBE(cuLinkAddData(link, CU_JIT_INPUT_PTX, nullptr, 0, nullptr, 0, nullptr, nullptr));
    PROBE(cuLinkAddFile(link, CU_JIT_INPUT_PTX, "/no/such/file", 0, nullptr, nullptr));
    CK(cuLinkCreate(0, nullptr, nullptr, &link));
    PROBE(cuLinkAddData(link, CU_JIT_INPUT_PTX, ptx.data(), ptx.size(), nullptr, 0, nullptr, nullptr));
    PROBE(cuLinkComplete(link, &image, nullptr));
    PROBE(cuModuleLoadData(&module, image));
    PROBE(cuLinkDestroy(nullptr));
}

static __global__ void other(int *number, int digit) { *number += digit; }

static cudaGraphNodeParams conditionalIn(cudaGraph_t graph) {
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional.size = 1;
    CK(cudaGraphConditionalHandleCreate(&params.conditional.handle, graph, 1, cudaGraphCondAssignDefault));
    return params;
}

static void conditionals() {
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t node;
    cudaGraphExec_t exec;
    cudaGraphNodeParams params = conditionalIn(graph);
    PROBE(cudaGraphInstantiate(&exec, graph, 0));
    PROBE(cudaGraphAddNode(&node, newGraph(), nullptr, nullptr, 0, &params));
    params = conditionalIn(graph = newGraph());
    CK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    PROBE(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    params = conditionalIn(graph = newGraph());
    CK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &params));
    cudaGraph_t body = params.conditional.phGraph_out[0];
    if (PROBE(cudaGraphInstantiate(&exec, graph, 0))) CK(cudaGraphExecDestroy(exec));
    PROBE(cudaGraphDestroy(body));
    cudaHostNodeParams function = {[](void *) {}};
    PROBE(cudaGraphAddHostNode(&node, body, nullptr, 0, &function));
    PROBE(cudaGraphInstantiate(&exec, graph, 0));
}

static void kernelUpdates() {
    int *number = zeros<int>(1);
    cudaGraph_t graph = newGraph(), second = newGraph(), parent = newGraph(), inner;
    cudaGraphNode_t node = addAppend(graph, number, 1), changed, child;
    cudaGraphExecUpdateResultInfo info;
    cudaGraphExec_t exec = instantiate(graph);
    Append launch(number, 4);
    launch.params.func = (void *)other, launch.params.gridDim = 1, launch.params.sharedMemBytes = 64;
    PROBE(cudaGraphExecKernelNodeSetParams(exec, node, &launch.params));
    run("another kernel", exec, number);
    CK(cudaGraphAddKernelNode(&changed, second, nullptr, 0, &launch.params));
    cudaKernelNodeAttrValue value = {};
    value.cooperative = 1;
    CK(cudaGraphKernelNodeSetAttribute(changed, cudaLaunchAttributeCooperative, &value));
    PROBE(cudaGraphExecUpdate(exec, second, &info));
    SHOW(info.result);
    PROBE(cudaGraphExecUpdate(exec, newGraph(), &info));
    SHOW(info.result);
    PROBE(cudaGraphExecMemcpyNodeSetParams1D(exec, node, number, number, 4, D2D));
    CK(cudaGraphAddChildGraphNode(&child, parent, nullptr, 0, graph));
    CK(cudaGraphChildGraphNodeGetGraph(child, &inner));
    PROBE(cudaGraphDestroy(inner));
    exec = instantiate(parent);
    PROBE(cudaGraphNodeSetEnabled(exec, child, 0));
    PROBE(cudaGraphExecChildGraphNodeSetParams(exec, child, newGraph()));
}

// Edges that are not full dependencies.
static void edgeData() {
    int *number = zeros<int>(1);
    cudaGraph_t graph = newGraph();
    cudaGraphNode_t a = addAppend(graph, number, 1), b = addAppend(graph, number, 2), empty;
    cudaGraphEdgeData edge = {.from_port = 2};
    CK(cudaGraphAddEmptyNode(&empty, graph, nullptr, 0));
    PROBE(cudaGraphAddDependencies(graph, &empty, &b, &edge, 1));
    edge.to_port = 1;
    PROBE(cudaGraphAddDependencies(graph, &a, &b, &edge, 1));
    edge = {.type = 9};
    PROBE(cudaGraphAddDependencies(graph, &a, &b, &edge, 1));
    edge = {.from_port = 3};
    PROBE(cudaGraphAddDependencies(graph, &a, &b, &edge, 1));
    edge = {.from_port = 2};
    PROBE(cudaGraphAddDependencies(graph, &a, &empty, &edge, 1));
    PROBE(cudaGraphAddDependencies(graph, &a, &b, &edge, 1));
}

static void userObjects() {
    cudaUserObject_t object;
    cudaHostFn_t nothing = [](void *) {};
    cudaGraph_t graph = newGraph();
    PROBE(cudaUserObjectCreate(&object, nullptr, nothing, 0, cudaUserObjectNoDestructorSync));
    PROBE(cudaUserObjectCreate(&object, nullptr, nothing, 1, 0));
    PROBE(cudaUserObjectCreate(&object, nullptr, nullptr, 1, cudaUserObjectNoDestructorSync));
    CK(cudaUserObjectCreate(&object, nullptr, nothing, 2, cudaUserObjectNoDestructorSync));
    PROBE(cudaUserObjectRetain(object, 0));
    PROBE(cudaUserObjectRetain(nullptr, 1));
    PROBE(cudaGraphRetainUserObject(graph, object, 1, 2));
    PROBE(cudaGraphReleaseUserObject(graph, object, 1));
}

static void sharing() {
    int *device = zeros<int>(64), *managed, file;
    cudaIpcMemHandle_t whole, part;
    cudaMemPool_t pool;
    cudaMemPoolPtrExportData data;
    CK(cudaMallocManaged(&managed, 4));
    PROBE(cudaIpcGetMemHandle(&whole, device));
    PROBE(cudaIpcGetMemHandle(&part, device + 8));
    SHOW(!memcmp(&whole, &part, sizeof whole));
    PROBE(cudaIpcGetMemHandle(&part, managed));
    PROBE(cudaIpcCloseMemHandle(device));
    PROBE(cudaIpcCloseMemHandle(nullptr));
    PROBE(cudaIpcOpenMemHandle((void **)&managed, whole, 2));
    cudaEvent_t event;
    PROBE(cudaIpcOpenEventHandle(&event, {}));
    cudaIpcEventHandle_t token;
    CK(cudaIpcGetEventHandle(&token, newEvent(cudaEventInterprocess | cudaEventDisableTiming)));
    PROBE(cudaIpcOpenEventHandle(&event, token));
    CK(cudaDeviceGetDefaultMemPool(&pool, 0));
    PROBE(cudaMemPoolExportToShareableHandle(&file, pool, cudaMemHandleTypePosixFileDescriptor, 0));
    PROBE(cudaMemPoolExportPointer(&data, device));
    CK(cudaMallocAsync(&device, 4, 0));
    PROBE(cudaMemPoolExportPointer(&data, device));
}

// A pointer can be imported only through the pool that it is from.
static void sharedPools() {
    cudaMemPoolProps props = {
        cudaMemAllocationTypePinned, cudaMemHandleTypePosixFileDescriptor, {cudaMemLocationTypeDevice, 0}};
    cudaMemPool_t pools[2], imported[2];
    cudaMemPoolPtrExportData data[2], none = {};
    void *pointer;
    for (int i = 0, file; i < 2; i++) {
        CK(cudaMemPoolCreate(&pools[i], &props));
        CK(cudaMemPoolExportToShareableHandle(&file, pools[i], props.handleTypes, 0));
        CK(cudaMallocFromPoolAsync(&pointer, 4, pools[i], 0)), SYNC();
        CK(cudaMemPoolExportPointer(&data[i], pointer));
        CK(cudaMemPoolImportFromShareableHandle(&imported[i], (void *)intptr_t(file), props.handleTypes, 0));
    }
    PROBE(cudaMemPoolImportPointer(&pointer, imported[0], &data[1]));
    PROBE(cudaMemPoolImportPointer(&pointer, imported[1], &data[1]));
    PROBE(cudaMemPoolImportPointer(&pointer, imported[1], &none));
    PROBE(cudaMemPoolImportPointer(&pointer, pools[0], &data[0]));
    PROBE(cudaMallocFromPoolAsync(&pointer, 4, imported[0], 0));
    PROBE(cudaDeviceSetMemPool(0, imported[0]));
}

// What outlives cudaDeviceReset.
static void resets() {
    int *pooled, *locked = pinned<int>(1), *managed;
    cudaMemPool_t pool, after;
    cudaPointerAttributes attributes;
    cudaMemPoolProps props = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, {cudaMemLocationTypeDevice, 0}};
    alignas(4096) static char own[4096];
    CK(cudaMallocAsync(&pooled, 4, 0)), CK(cudaMallocManaged(&managed, 4)), CK(cudaHostRegister(own, 4096, 0));
    CK(cudaMemPoolCreate(&pool, &props)), CK(cudaDeviceSetMemPool(0, pool));
    CK(cudaDeviceReset());
    for (void *pointer : std::initializer_list<void *>{pooled, locked, managed, own}) {
        CK(cudaPointerGetAttributes(&attributes, pointer));
        SHOW(attributes.type);
    }
    CK(cudaDeviceGetMemPool(&after, 0));
    SHOW(after == pool);
    PROBE(cudaHostRegister(own, 4096, 0));
    PROBE(cudaFree(pooled));
}

int main() {
    SECTION(errorTexts);
    SECTION(pitchedTextures);
    SECTION(arrayTextures);
    SECTION(batches);
    SECTION(loading);
    SECTION(conditionals);
    SECTION(kernelUpdates);
    SECTION(edgeData);
    SECTION(userObjects);
    SECTION(sharing);
    SECTION(sharedPools);
    SECTION(resets);
}
