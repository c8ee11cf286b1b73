// Names that have left CUDA, used as old programs used them. What each must give follows from the old manuals.
#include "../expect.h"

#include <cuda_fp16.h> // it comes after the stand-ins, and must not meet their macros

texture<float> row;
static texture<float, 2> image;
texture<uchar4, cudaTextureType2D, cudaReadModeNormalizedFloat> colors;
surface<void, 2> canvas;
__managed__ float got[4];

__global__ void fetch(int index, float *result) { *result = tex1Dfetch(row, index); }
__global__ void sample(float x, float y) { got[0] = tex2D(image, x, y); }
__global__ void paint() { surf2Dwrite(make_uchar4(0, 51, 255, 0), canvas, 4, 1); }
__global__ void look() { got[0] = tex2D(colors, 1, 1).y, got[1] = tex2D(colors, 1, 1).z; }

static float sampled(float x, float y) {
    sample<<<1, 1>>>(x, y);
    OK(cudaThreadSynchronize());
    return got[0];
}

static void linearTextures() {
    float values[] = {10, 11, 12, 13}, *memory;
    OK(cudaMalloc(&memory, sizeof values));
    OK(cudaMemcpy(memory, values, sizeof values, cudaMemcpyHostToDevice));
    size_t offset;
    OK(cudaBindTexture(0, row, memory));
    fetch<<<1, 1>>>(3, &got[0]);
    OK(cudaBindTexture(&offset, row, memory + 1, 2 * sizeof(float)));
    fetch<<<1, 1>>>(offset / sizeof(float) + 1, &got[1]);
    OK(cudaUnbindTexture(row));
    OK(cudaThreadSynchronize());
    EXPECT(got[0] == 13 && offset == 4 && got[1] == 12);
    OK(cudaFree(memory));
}

static void planarTextures() {
    float values[2][2] = {{1, 2}, {3, 4}}, *memory;
    size_t pitch;
    OK(cudaMallocPitch(&memory, &pitch, 8, 2));
    OK(cudaMemcpy2D(memory, pitch, values, 8, 8, 2, cudaMemcpyHostToDevice));
    image.normalized = true;
    OK(cudaBindTexture2D(NULL, image, memory, 2, 2, pitch));
    EXPECT(sampled(1.25f, 0.25f) == 2); // clamped, by default
    image.addressMode[0] = image.addressMode[1] = cudaAddressModeWrap;
    OK(cudaBindTexture2D(NULL, &image, memory, &image.channelDesc, 2, 2, pitch));
    EXPECT(sampled(1.25f, 0.25f) == 1);

    cudaArray *array;
    OK(cudaMallocArray(&array, &image.channelDesc, 2, 2));
    OK(cudaMemcpy2DToArray(array, 0, 0, values, 8, 8, 2, cudaMemcpyHostToDevice));
    image.filterMode = cudaFilterModeLinear;
    OK(cudaBindTextureToArray(image, array));
    EXPECT(sampled(0.5f, 0.5f) == 2.5f);
    OK(cudaFreeArray(array)); // old programs seldom unbind
    OK(cudaFree(memory));
}

static void surfaces() {
    cudaArray *array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
    OK(cudaMallocArray(&array, &format, 2, 2, cudaArraySurfaceLoadStore));
    OK(cudaBindSurfaceToArray(canvas, array));
    OK(cudaBindTextureToArray(colors, array, format));
    paint<<<1, 1>>>();
    look<<<1, 1>>>();
    OK(cudaThreadSynchronize());
    EXPECT(got[0] == 0.2f && got[1] == 1);
    OK(cudaFreeArray(array));
}

__global__ void exchange() {
    if (threadIdx.x >= 8) return;
    int next = __shfl_down((int)threadIdx.x, 1), last = __shfl((int)threadIdx.x, 7);
    unsigned odd = __ballot(threadIdx.x % 2), verdicts = __all(threadIdx.x < 8) + __any(threadIdx.x == 9);
    if (!threadIdx.x) got[0] = next, got[1] = last, got[2] = odd, got[3] = verdicts;
}

static void warps() {
    exchange<<<1, 32>>>();
    OK(cudaThreadSynchronize());
    EXPECT(got[0] == 1 && got[1] == 7 && got[2] == 0xaa && got[3] == 1);
}

static void calls() {
    struct cudaDeviceProp properties;
    int clock, place;
    OK(cudaGetDeviceProperties(&properties, 0));
    OK(cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0));
    EXPECT(properties.clockRate == clock && properties.deviceOverlap && properties.warpSize == 32);

    void *managed;
    OK(cudaMallocManaged(&managed, 64));
    OK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, 0));
    OK(cudaMemPrefetchAsync(managed, 64, cudaCpuDeviceId));
    OK(cudaMemRangeGetAttribute(&place, 4, cudaMemRangeAttributeLastPrefetchLocation, managed, 64));
    EXPECT(place == cudaCpuDeviceId);
    OK(cudaFree(managed));

    cudaGraph_t graph;
    cudaGraphNode_t nodes[2];
    size_t edges;
    OK(cudaGraphCreate(&graph, 0));
    for (cudaGraphNode_t &node : nodes) OK(cudaGraphAddEmptyNode(&node, graph, NULL, 0));
    OK(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1));
    OK(cudaGraphGetEdges(graph, NULL, NULL, &edges));
    EXPECT(edges == 1);
    OK(cudaGraphDestroy(graph));
}

int main() {
    linearTextures();
    planarTextures();
    surfaces();
    warps();
    calls();
    puts("all as expected");
}
