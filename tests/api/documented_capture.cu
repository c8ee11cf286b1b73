// What the API reference says of stream capture, and what lies just beyond it.
#include "graphs.h"
#include "pointers.h"

constexpr cudaStreamCaptureMode GLOBAL = cudaStreamCaptureModeGlobal, RELAXED = cudaStreamCaptureModeRelaxed;

static cudaStream_t capturing(cudaStreamCaptureMode mode = RELAXED, unsigned flags = cudaStreamNonBlocking) {
    cudaStream_t stream = newStream(flags);
    CK(cudaStreamBeginCapture(stream, mode));
    return stream;
}

static int end(cudaStream_t stream) { return cudaStreamEndCapture(stream, new cudaGraph_t); }

static void follow(cudaStream_t stream, cudaStream_t leader) {
    cudaEvent_t event = newEvent();
    CK(cudaEventRecord(event, leader)), CK(cudaStreamWaitEvent(stream, event));
}

struct Info {
    cudaStreamCaptureStatus status;
    u64 id = 0;
    cudaGraph_t graph = nullptr;
    const cudaGraphNode_t *nodes = nullptr;
    size_t count = 99;

    explicit Info(cudaStream_t stream) {
        CK(cudaStreamGetCaptureInfo(stream, &status, &id, &graph, &nodes, nullptr, &count));
    }
};

static int allocateInMode(int given) {
    cudaStreamCaptureMode mode = cudaStreamCaptureMode(given);
    CK(cudaThreadExchangeStreamCaptureMode(&mode));
    int code = cudaMalloc(new void *, 4);
    CK(cudaThreadExchangeStreamCaptureMode(&mode));
    return code;
}

static void modes() {
    cudaStreamCaptureMode mode = cudaStreamCaptureMode(3);
    CK(cudaFree(nullptr));
    PROBE(cudaThreadExchangeStreamCaptureMode(&mode));
    PROBE(cuThreadExchangeStreamCaptureMode((CUstreamCaptureMode *)&mode));
    SHOW(mode);
    for (int ofCapture = 0; ofCapture < 3; ofCapture++)
        for (int ofThread = 0; ofThread < 4; ofThread++) {
            cudaStream_t stream = capturing(cudaStreamCaptureMode(ofCapture));
            int own = allocateInMode(ofThread), ownEnd = end(stream), other;
            stream = capturing(cudaStreamCaptureMode(ofCapture));
            std::thread([&] { other = allocateInMode(ofThread); }).join();
            show(fmt("a capture in mode %d, a thread in mode %d", ofCapture, ofThread),
                 fmt("its own %d, ends with %d; another %d, ends with %d", own, ownEnd, other, end(stream)));
        }
}

static void severalCaptures() {
    int *number = zeros<int>(1);
    cudaEvent_t event = newEvent();
    CUcontext context;
    CK(cuCtxGetCurrent(&context));
    auto attempt = [&](const char *label, auto call) {
        cudaStream_t streams[] = {capturing(GLOBAL, 0), capturing(GLOBAL, 0), capturing(RELAXED, 0), capturing(GLOBAL),
                                  capturing()};
        std::string line = fmt("%d, they end with", int(call()));
        for (cudaStream_t stream : streams) line += fmt(" %d", end(stream));
        show(label, line);
    };
    attempt("cudaMalloc", [] { return cudaMalloc(new void *, 4); });
    attempt("cudaDeviceSynchronize", cudaDeviceSynchronize);
    attempt("the legacy stream", [&] { return cudaMemsetAsync(number, 0, 4); });
    attempt("cuCtxRecordEvent", [&] { return cuCtxRecordEvent(context, event); });
    attempt("cuCtxWaitEvent", [&] { return cuCtxWaitEvent(context, event); });
    attempt("cudaMallocAsync in the legacy stream", [] { return cudaMallocAsync(new void *, 4, 0); });
    attempt("cudaStreamGetId of the legacy stream", [] { return cudaStreamGetId(0, new u64); });
    attempt("cudaStreamGetDevice of the legacy stream", [] { return cudaStreamGetDevice(0, new int); });
    attempt("cudaStreamGetPriority of the legacy stream", [] { return cudaStreamGetPriority(0, new int); });
    attempt("cudaStreamGetFlags of the legacy stream", [] { return cudaStreamGetFlags(0, new unsigned); });
}

static void joining() {
    int *number = zeros<int>(1);
    cudaStream_t origin, side = newStream(), third = newStream();
    auto branch = [&] {
        origin = capturing();
        append<<<1, 1, 0, origin>>>(number, 1);
        follow(side, origin);
        append<<<1, 1, 0, side>>>(number, 2);
    };
    cudaGraphNode_t node;
    branch(), CK(cudaStreamUpdateCaptureDependencies(side, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
    showInt("the branch's node is dropped", end(origin));
    branch(), CK(cudaGraphAddEmptyNode(&node, Info(side).graph, Info(side).nodes, 1));
    showInt("the branch's node is given a dependent by hand", end(origin));
    branch(), follow(third, side), append<<<1, 1, 0, third>>>(number, 3), follow(origin, third);
    showInt("joined through a third stream", end(origin));
    branch(), follow(origin, side),
        CK(cudaStreamUpdateCaptureDependencies(origin, nullptr, nullptr, 0, cudaStreamSetCaptureDependencies));
    showInt("joined, and then dropped", end(origin));
    branch(), node = Info(side).nodes[0], CK(cudaStreamUpdateCaptureDependencies(origin, &node, nullptr, 1));
    showInt("joined by hand", end(origin));
    branch(), CK(cudaStreamDestroy(side)), side = newStream();
    showInt("the branch is destroyed", end(origin));
    branch(), follow(origin, side), CK(cudaGraphAddEmptyNode(&node, Info(side).graph, nullptr, 0));
    showInt("a node is added by hand", end(origin));

    branch(), node = Info(origin).nodes[0];
    cudaGraphNode_t twice[] = {node, node}, foreign = addAppend(newGraph(), number, 1);
    PROBE(cudaStreamUpdateCaptureDependencies(origin, &node, nullptr, 1, 2));
    PROBE(cudaStreamUpdateCaptureDependencies(origin, &node, nullptr, 1));
    PROBE(cudaStreamUpdateCaptureDependencies(origin, twice, nullptr, 2));
    PROBE(cudaStreamUpdateCaptureDependencies(origin, nullptr, nullptr, 1));
    PROBE(cudaStreamUpdateCaptureDependencies(origin, &foreign, nullptr, 1));
    SHOW(Info(origin).count);
    SHOW(Info(origin).id == Info(side).id);
    PROBE(cudaStreamQuery(side));
    Info spoilt(origin);
    show("once spoilt", fmt("status %d, id %d, graph %d, count %zu", spoilt.status, spoilt.id != 0,
                            spoilt.graph != nullptr, spoilt.count));
    PROBE(cudaStreamUpdateCaptureDependencies(origin, nullptr, nullptr, 0));
    PROBE(cudaMallocAsync(new void *, 4, origin));
    SHOW(end(origin));
}

static void intoGraphs() {
    int *number = zeros<int>(1);
    cudaStream_t stream = newStream();
    cudaGraph_t graph = newGraph(), given;
    cudaGraphNode_t first = addAppend(graph, number, 1), foreign = addAppend(newGraph(), number, 1);
    auto begin = [&](cudaGraph_t into, cudaGraphNode_t *after, size_t count) {
        return cudaStreamBeginCaptureToGraph(stream, into, after, nullptr, count, RELAXED);
    };
    if (PROBE(begin(nullptr, nullptr, 0))) end(stream);
    if (PROBE(begin(graph, &foreign, 1))) end(stream);
    if (PROBE(begin(graph, nullptr, 1))) end(stream);
    CK(begin(graph, &first, 1));
    append<<<1, 1, 0, stream>>>(number, 2);
    PROBE(cudaStreamEndCapture(stream, &given));
    SHOW(given == graph);
    CK(begin(graph, nullptr, 0));
    PROBE(cudaStreamEndCapture(stream, nullptr));
    run("captured into it", instantiate(graph), number);
    PROBE(cudaStreamBeginCapture(cudaStreamPerThread, GLOBAL));
    PROBE(cudaMemset(number, 0, 4));
    SHOW(end(cudaStreamPerThread));
}

static void capturedMemory() {
    cudaMemPoolProps props = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, device0};
    cudaMemPool_t pool;
    void *p;
    auto attempt = [&](const char *label, size_t size) {
        CK(cudaMemPoolCreate(&pool, &props));
        cudaStream_t stream = capturing();
        int code = cudaMallocFromPoolAsync(&p, size, pool, stream);
        size_t nodes = Info(stream).status == cudaStreamCaptureStatusActive ? Info(stream).count : 0;
        show(label, fmt("%d, %zu nodes, ends with %d", code, nodes, end(stream)));
    };
    attempt("nothing", 0);
    props.maxSize = 1, attempt("more than the pool's limit", 64 << 20);
    props.maxSize = 0, props.handleTypes = cudaMemHandleTypePosixFileDescriptor,
    attempt("from a pool that can be shared", 4);
    props = {cudaMemAllocationTypePinned, cudaMemHandleTypeNone, host}, attempt("from the host", 4);
    props = {cudaMemAllocationTypeManaged, cudaMemHandleTypeNone, device0}, attempt("managed", 4);
    props.location = host, attempt("managed, on the host", 4);
}

int main() {
    SECTION(modes);
    SECTION(severalCaptures);
    SECTION(joining);
    SECTION(intoGraphs);
    SECTION(capturedMemory);
}
