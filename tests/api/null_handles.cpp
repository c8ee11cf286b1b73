// Every call with a place of zeros behind each pointer, null handles, and 0 for the rest. It is plain C++, since a CUDA
// source has overloads that hide the prototypes. cuDeviceGetName is left out: with no room, NVIDIA's crashes.
#include <cstdio>
#include <cstring>
#include <cuda.h>
#include <cuda_runtime_api.h>
#include <sys/wait.h>
#include <type_traits>
#include <unistd.h>

// A handle points to a type that is never defined.
template <class T, class = void> constexpr bool isData = std::is_void_v<T>;
template <class T> constexpr bool isData<T, std::enable_if_t<std::is_object_v<T> && (sizeof(T) > 0)>> = true;

static void *freshPlace() {
    alignas(64) static char places[32][8192];
    static int used;
    return memset(places[used++ % 32], 0, sizeof *places);
}

template <class T> T argument() {
    if constexpr (std::is_pointer_v<T> && isData<std::remove_pointer_t<T>>)
        return (T)freshPlace();
    else
        return T{};
}

static bool driverOnly;

template <class Code, class... Arguments> void call(const char *name, Code (*function)(Arguments...)) {
    if (!driverOnly || std::is_same_v<Code, CUresult>)
        printf("%s: %d\n", name, (int)function(argument<Arguments>()...));
}

static void callAll() {
#define X(name) call(#name, name);
    // clang-format off
    X(cudaGetLastError) X(cudaPeekAtLastError) X(cudaLogsRegisterCallback) X(cudaLogsUnregisterCallback)
    X(cudaLogsCurrent) X(cudaLogsDumpToFile) X(cudaLogsDumpToMemory) X(cudaDriverGetVersion) X(cudaRuntimeGetVersion)
    X(cudaGetDriverEntryPoint) X(cudaGetDriverEntryPointByVersion) X(cudaGetDeviceCount) X(cudaGetDevice)
    X(cudaSetDevice) X(cudaInitDevice) X(cudaChooseDevice) X(cudaSetValidDevices) X(cudaGetDeviceFlags)
    X(cudaSetDeviceFlags) X(cudaGetDeviceProperties) X(cudaDeviceGetAttribute) X(cudaDeviceGetPCIBusId)
    X(cudaDeviceGetByPCIBusId) X(cudaDeviceGetTexture1DLinearMaxWidth) X(cudaDeviceSynchronize) X(cudaDeviceGetLimit)
    X(cudaDeviceSetLimit) X(cudaDeviceGetCacheConfig) X(cudaDeviceSetCacheConfig) X(cudaDeviceGetSharedMemConfig)
    X(cudaDeviceSetSharedMemConfig) X(cudaDeviceGetStreamPriorityRange) X(cudaCtxResetPersistingL2Cache)
    X(cudaDeviceCanAccessPeer) X(cudaDeviceEnablePeerAccess) X(cudaDeviceDisablePeerAccess) X(cudaDeviceGetP2PAttribute)
    X(cudaStreamCreate) X(cudaStreamCreateWithFlags) X(cudaStreamCreateWithPriority) X(cudaStreamDestroy)
    X(cudaStreamSynchronize) X(cudaStreamQuery) X(cudaStreamWaitEvent) X(cudaStreamGetFlags) X(cudaStreamGetPriority)
    X(cudaStreamGetId) X(cudaStreamGetDevice) X(cudaStreamGetAttribute) X(cudaStreamSetAttribute)
    X(cudaStreamCopyAttributes) X(cudaStreamAddCallback) X(cudaLaunchHostFunc) X(cudaEventCreate)
    X(cudaEventCreateWithFlags) X(cudaEventDestroy) X(cudaEventRecord) X(cudaEventRecordWithFlags) X(cudaEventQuery)
    X(cudaEventSynchronize) X(cudaEventElapsedTime) X(cudaMalloc) X(cudaMallocPitch) X(cudaMalloc3D)
    X(cudaMallocManaged) X(cudaMallocHost) X(cudaHostAlloc) X(cudaFree) X(cudaFreeHost) X(cudaHostRegister)
    X(cudaHostUnregister) X(cudaHostGetDevicePointer) X(cudaHostGetFlags) X(cudaMemGetInfo) X(cudaPointerGetAttributes)
    X(cudaMemPrefetchAsync) X(cudaMemDiscardBatchAsync) X(cudaMemDiscardAndPrefetchBatchAsync)
    X(cudaMemPrefetchBatchAsync) X(cudaMemAdvise) X(cudaMemRangeGetAttribute) X(cudaMemRangeGetAttributes)
    X(cudaStreamAttachMemAsync) X(cudaGetChannelDesc) X(cudaMallocArray) X(cudaMalloc3DArray) X(cudaFreeArray)
    X(cudaArrayGetInfo) X(cudaMallocMipmappedArray) X(cudaGetMipmappedArrayLevel) X(cudaFreeMipmappedArray)
    X(cudaMemcpy) X(cudaMemcpyAsync) X(cudaMemcpy2D) X(cudaMemcpy2DAsync) X(cudaMemcpy2DToArray)
    X(cudaMemcpy2DToArrayAsync) X(cudaMemcpy2DFromArray) X(cudaMemcpy2DFromArrayAsync) X(cudaMemcpy2DArrayToArray)
    X(cudaMemcpyToArray) X(cudaMemcpyToArrayAsync) X(cudaMemcpyFromArray) X(cudaMemcpyFromArrayAsync)
    X(cudaMemcpyArrayToArray) X(cudaMemcpy3D) X(cudaMemcpy3DAsync) X(cudaMemcpyPeer) X(cudaMemcpyPeerAsync)
    X(cudaMemcpy3DPeer) X(cudaMemcpy3DPeerAsync) X(cudaMemcpyBatchAsync) X(cudaMemcpy3DBatchAsync) X(cudaMemset)
    X(cudaMemsetAsync) X(cudaMemset2D) X(cudaMemset2DAsync) X(cudaMemset3D) X(cudaMemset3DAsync) X(cudaMemcpyToSymbol)
    X(cudaMemcpyFromSymbol) X(cudaMemcpyToSymbolAsync) X(cudaMemcpyFromSymbolAsync) X(cudaGetSymbolAddress)
    X(cudaGetSymbolSize) X(cudaMallocAsync) X(cudaMallocFromPoolAsync) X(cudaFreeAsync) X(cudaMemPoolCreate)
    X(cudaMemPoolDestroy) X(cudaMemPoolTrimTo) X(cudaMemPoolGetAttribute) X(cudaMemPoolSetAttribute)
    X(cudaMemPoolGetAccess) X(cudaMemPoolSetAccess) X(cudaDeviceGetDefaultMemPool) X(cudaDeviceGetMemPool)
    X(cudaDeviceSetMemPool) X(cudaMemGetDefaultMemPool) X(cudaMemGetMemPool) X(cudaMemSetMemPool) X(cudaIpcGetMemHandle)
    X(cudaIpcOpenMemHandle) X(cudaIpcCloseMemHandle) X(cudaIpcGetEventHandle) X(cudaIpcOpenEventHandle)
    X(cudaMemPoolExportToShareableHandle) X(cudaMemPoolImportFromShareableHandle) X(cudaMemPoolExportPointer)
    X(cudaMemPoolImportPointer) X(cudaCreateTextureObject) X(cudaDestroyTextureObject)
    X(cudaGetTextureObjectResourceDesc) X(cudaGetTextureObjectTextureDesc) X(cudaGetTextureObjectResourceViewDesc)
    X(cudaCreateSurfaceObject) X(cudaDestroySurfaceObject) X(cudaGetSurfaceObjectResourceDesc) X(cudaLaunchKernel)
    X(cudaLaunchCooperativeKernel) X(cudaLaunchKernelExC) X(cudaFuncGetAttributes) X(cudaFuncSetAttribute)
    X(cudaFuncSetCacheConfig) X(cudaFuncSetSharedMemConfig) X(cudaFuncGetName) X(cudaFuncGetParamInfo)
    X(cudaGetFuncBySymbol) X(cudaGetKernel) X(cudaKernelSetAttributeForDevice)
    X(cudaOccupancyMaxActiveBlocksPerMultiprocessor) X(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
    X(cudaOccupancyAvailableDynamicSMemPerBlock) X(cudaLibraryLoadData) X(cudaLibraryLoadFromFile) X(cudaLibraryUnload)
    X(cudaLibraryGetKernel) X(cudaLibraryGetGlobal) X(cudaLibraryGetManaged) X(cudaLibraryGetKernelCount)
    X(cudaLibraryEnumerateKernels) X(cudaStreamBeginCapture) X(cudaStreamBeginCaptureToGraph) X(cudaStreamEndCapture)
    X(cudaStreamIsCapturing) X(cudaStreamGetCaptureInfo) X(cudaStreamUpdateCaptureDependencies)
    X(cudaThreadExchangeStreamCaptureMode) X(cudaGraphCreate) X(cudaGraphClone) X(cudaGraphDestroy)
    X(cudaGraphDebugDotPrint) X(cudaGraphGetNodes) X(cudaGraphGetRootNodes) X(cudaGraphGetEdges)
    X(cudaGraphAddDependencies) X(cudaGraphRemoveDependencies) X(cudaGraphNodeGetDependencies)
    X(cudaGraphNodeGetDependentNodes) X(cudaGraphNodeGetType) X(cudaGraphNodeFindInClone) X(cudaGraphDestroyNode)
    X(cudaGraphConditionalHandleCreate) X(cudaUserObjectCreate) X(cudaUserObjectRetain) X(cudaUserObjectRelease)
    X(cudaGraphRetainUserObject) X(cudaGraphReleaseUserObject) X(cudaGraphAddNode) X(cudaGraphNodeSetParams)
    X(cudaGraphExecNodeSetParams) X(cudaGraphAddEmptyNode) X(cudaGraphAddKernelNode) X(cudaGraphKernelNodeSetParams)
    X(cudaGraphExecKernelNodeSetParams) X(cudaGraphKernelNodeGetParams) X(cudaGraphKernelNodeGetAttribute)
    X(cudaGraphKernelNodeSetAttribute) X(cudaGraphKernelNodeCopyAttributes) X(cudaGraphAddMemcpyNode)
    X(cudaGraphMemcpyNodeSetParams) X(cudaGraphExecMemcpyNodeSetParams) X(cudaGraphAddMemcpyNode1D)
    X(cudaGraphMemcpyNodeSetParams1D) X(cudaGraphExecMemcpyNodeSetParams1D) X(cudaGraphAddMemcpyNodeToSymbol)
    X(cudaGraphMemcpyNodeSetParamsToSymbol) X(cudaGraphExecMemcpyNodeSetParamsToSymbol)
    X(cudaGraphAddMemcpyNodeFromSymbol) X(cudaGraphMemcpyNodeSetParamsFromSymbol)
    X(cudaGraphExecMemcpyNodeSetParamsFromSymbol) X(cudaGraphMemcpyNodeGetParams) X(cudaGraphAddMemsetNode)
    X(cudaGraphMemsetNodeSetParams) X(cudaGraphExecMemsetNodeSetParams) X(cudaGraphMemsetNodeGetParams)
    X(cudaGraphAddHostNode) X(cudaGraphHostNodeSetParams) X(cudaGraphExecHostNodeSetParams)
    X(cudaGraphHostNodeGetParams) X(cudaGraphAddChildGraphNode) X(cudaGraphChildGraphNodeGetGraph)
    X(cudaGraphExecChildGraphNodeSetParams) X(cudaGraphAddEventRecordNode) X(cudaGraphEventRecordNodeGetEvent)
    X(cudaGraphEventRecordNodeSetEvent) X(cudaGraphExecEventRecordNodeSetEvent) X(cudaGraphAddEventWaitNode)
    X(cudaGraphEventWaitNodeGetEvent) X(cudaGraphEventWaitNodeSetEvent) X(cudaGraphExecEventWaitNodeSetEvent)
    X(cudaGraphAddMemAllocNode) X(cudaGraphMemAllocNodeGetParams) X(cudaGraphAddMemFreeNode)
    X(cudaGraphMemFreeNodeGetParams) X(cudaDeviceGetGraphMemAttribute) X(cudaDeviceSetGraphMemAttribute)
    X(cudaDeviceGraphMemTrim) X(cudaGraphInstantiate) X(cudaGraphInstantiateWithFlags) X(cudaGraphInstantiateWithParams)
    X(cudaGraphExecGetFlags) X(cudaGraphExecUpdate) X(cudaGraphNodeGetEnabled) X(cudaGraphNodeSetEnabled)
    X(cudaGraphUpload) X(cudaGraphLaunch) X(cudaGraphExecDestroy) X(cuLogsRegisterCallback) X(cuLogsUnregisterCallback)
    X(cuLogsCurrent) X(cuLogsDumpToFile) X(cuLogsDumpToMemory) X(cuDriverGetVersion) X(cuGetErrorName)
    X(cuGetErrorString) X(cuGetProcAddress_v2) X(cuDeviceGet) X(cuDeviceGetCount) X(cuDeviceGetUuid_v2)
    X(cuDeviceGetTexture1DLinearMaxWidth) X(cuDeviceGetExecAffinitySupport) X(cuDeviceTotalMem_v2)
    X(cuDeviceGetAttribute) X(cuDeviceGetProperties) X(cuDeviceComputeCapability) X(cuDeviceGetPCIBusId)
    X(cuDeviceGetByPCIBusId) X(cuDeviceCanAccessPeer) X(cuDeviceGetP2PAttribute) X(cuDevicePrimaryCtxRetain)
    X(cuDevicePrimaryCtxSetFlags_v2) X(cuDevicePrimaryCtxGetState) X(cuCtxDestroy_v2) X(cuCtxAttach) X(cuCtxDetach)
    X(cuCtxPushCurrent_v2) X(cuCtxGetCurrent) X(cuCtxGetDevice) X(cuCtxGetDevice_v2) X(cuCtxGetFlags) X(cuCtxSetFlags)
    X(cuCtxGetId) X(cuCtxGetApiVersion) X(cuCtxSynchronize) X(cuCtxSynchronize_v2) X(cuCtxRecordEvent) X(cuCtxWaitEvent)
    X(cuCtxGetLimit) X(cuCtxSetLimit) X(cuCtxGetCacheConfig) X(cuCtxSetCacheConfig) X(cuCtxGetSharedMemConfig)
    X(cuCtxSetSharedMemConfig) X(cuCtxGetStreamPriorityRange) X(cuCtxResetPersistingL2Cache) X(cuCtxEnablePeerAccess)
    X(cuCtxDisablePeerAccess) X(cuStreamCreate) X(cuStreamCreateWithPriority) X(cuStreamDestroy_v2)
    X(cuStreamSynchronize) X(cuStreamQuery) X(cuStreamWaitEvent) X(cuStreamGetFlags) X(cuStreamGetPriority)
    X(cuStreamGetId) X(cuStreamGetDevice) X(cuStreamGetCtx) X(cuStreamGetCtx_v2) X(cuStreamGetGreenCtx)
    X(cuStreamGetAttribute) X(cuStreamSetAttribute) X(cuStreamCopyAttributes) X(cuStreamAddCallback) X(cuLaunchHostFunc)
    X(cuStreamWaitValue32_v2) X(cuStreamWaitValue64_v2) X(cuStreamWriteValue32_v2) X(cuStreamWriteValue64_v2)
    X(cuStreamBatchMemOp_v2) X(cuEventCreate) X(cuEventDestroy_v2) X(cuEventRecord) X(cuEventRecordWithFlags)
    X(cuEventQuery) X(cuEventSynchronize) X(cuEventElapsedTime_v2) X(cuMemAlloc_v2) X(cuMemAllocPitch_v2)
    X(cuMemAllocManaged) X(cuMemAllocHost_v2) X(cuMemHostAlloc) X(cuMemFree_v2) X(cuMemFreeHost) X(cuMemHostRegister_v2)
    X(cuMemHostUnregister) X(cuMemHostGetDevicePointer_v2) X(cuMemHostGetFlags) X(cuMemGetInfo_v2)
    X(cuMemGetAddressRange_v2) X(cuPointerGetAttribute) X(cuPointerGetAttributes) X(cuPointerSetAttribute)
    X(cuMemPrefetchAsync_v2) X(cuMemDiscardBatchAsync) X(cuMemDiscardAndPrefetchBatchAsync) X(cuMemPrefetchBatchAsync)
    X(cuMemAdvise_v2) X(cuMemRangeGetAttribute) X(cuMemRangeGetAttributes) X(cuStreamAttachMemAsync) X(cuArrayCreate_v2)
    X(cuArray3DCreate_v2) X(cuArrayGetDescriptor_v2) X(cuArray3DGetDescriptor_v2) X(cuArrayDestroy)
    X(cuMipmappedArrayCreate) X(cuMipmappedArrayGetLevel) X(cuMipmappedArrayDestroy) X(cuMemcpy) X(cuMemcpyAsync)
    X(cuMemcpyPeer) X(cuMemcpyPeerAsync) X(cuMemcpyHtoD_v2) X(cuMemcpyHtoDAsync_v2) X(cuMemcpyDtoH_v2)
    X(cuMemcpyDtoHAsync_v2) X(cuMemcpyDtoD_v2) X(cuMemcpyDtoDAsync_v2) X(cuMemcpyHtoA_v2) X(cuMemcpyHtoAAsync_v2)
    X(cuMemcpyAtoH_v2) X(cuMemcpyAtoHAsync_v2) X(cuMemcpyDtoA_v2) X(cuMemcpyAtoD_v2) X(cuMemcpyAtoA_v2) X(cuMemcpy2D_v2)
    X(cuMemcpy2DAsync_v2) X(cuMemcpy2DUnaligned_v2) X(cuMemcpy3D_v2) X(cuMemcpy3DAsync_v2) X(cuMemcpy3DPeer)
    X(cuMemcpy3DPeerAsync) X(cuMemcpyBatchAsync_v2) X(cuMemcpy3DBatchAsync_v2) X(cuMemsetD8_v2) X(cuMemsetD8Async)
    X(cuMemsetD16_v2) X(cuMemsetD16Async) X(cuMemsetD32_v2) X(cuMemsetD32Async) X(cuMemsetD2D8_v2) X(cuMemsetD2D8Async)
    X(cuMemsetD2D16_v2) X(cuMemsetD2D16Async) X(cuMemsetD2D32_v2) X(cuMemsetD2D32Async) X(cuMemGetAllocationGranularity)
    X(cuMemAddressReserve) X(cuMemAddressFree) X(cuMemCreate) X(cuMemRelease) X(cuMemRetainAllocationHandle)
    X(cuMemGetAllocationPropertiesFromHandle) X(cuMemMap) X(cuMemUnmap) X(cuMemSetAccess) X(cuMemGetAccess)
    X(cuMemExportToShareableHandle) X(cuMemImportFromShareableHandle) X(cuMemAllocAsync) X(cuMemAllocFromPoolAsync)
    X(cuMemFreeAsync) X(cuMemPoolCreate) X(cuMemPoolDestroy) X(cuMemPoolTrimTo) X(cuMemPoolGetAttribute)
    X(cuMemPoolSetAttribute) X(cuMemPoolGetAccess) X(cuMemPoolSetAccess) X(cuDeviceGetDefaultMemPool)
    X(cuDeviceGetMemPool) X(cuDeviceSetMemPool) X(cuMemGetDefaultMemPool) X(cuMemGetMemPool) X(cuMemSetMemPool)
    X(cuIpcGetMemHandle) X(cuIpcOpenMemHandle_v2) X(cuIpcCloseMemHandle) X(cuIpcGetEventHandle) X(cuIpcOpenEventHandle)
    X(cuMemPoolExportToShareableHandle) X(cuMemPoolImportFromShareableHandle) X(cuMemPoolExportPointer)
    X(cuMemPoolImportPointer) X(cuTexObjectCreate) X(cuTexObjectDestroy) X(cuTexObjectGetResourceDesc)
    X(cuTexObjectGetTextureDesc) X(cuTexObjectGetResourceViewDesc) X(cuSurfObjectCreate) X(cuSurfObjectDestroy)
    X(cuSurfObjectGetResourceDesc) X(cuModuleLoad) X(cuModuleLoadData) X(cuModuleLoadDataEx) X(cuModuleLoadFatBinary)
    X(cuModuleUnload) X(cuModuleGetLoadingMode) X(cuModuleGetFunction) X(cuModuleGetFunctionCount)
    X(cuModuleEnumerateFunctions) X(cuModuleGetGlobal_v2) X(cuLinkCreate_v2) X(cuLinkAddData_v2) X(cuLinkAddFile_v2)
    X(cuLinkComplete) X(cuLinkDestroy) X(cuLibraryLoadData) X(cuLibraryLoadFromFile) X(cuLibraryUnload)
    X(cuLibraryGetKernel) X(cuLibraryGetKernelCount) X(cuLibraryEnumerateKernels) X(cuLibraryGetModule)
    X(cuLibraryGetGlobal) X(cuLibraryGetManaged) X(cuKernelGetFunction) X(cuKernelGetLibrary) X(cuKernelGetName)
    X(cuKernelGetAttribute) X(cuKernelSetAttribute) X(cuKernelSetCacheConfig) X(cuKernelGetParamInfo) X(cuLaunchKernel)
    X(cuLaunchCooperativeKernel) X(cuLaunchKernelEx) X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuFuncSetCacheConfig)
    X(cuFuncSetSharedMemConfig) X(cuFuncGetModule) X(cuFuncGetName) X(cuFuncGetParamInfo) X(cuFuncIsLoaded)
    X(cuFuncLoad) X(cuOccupancyMaxActiveBlocksPerMultiprocessor) X(cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags)
    X(cuOccupancyMaxPotentialBlockSize) X(cuOccupancyMaxPotentialBlockSizeWithFlags)
    X(cuOccupancyAvailableDynamicSMemPerBlock) X(cuFuncSetBlockShape) X(cuFuncSetSharedSize) X(cuParamSetSize)
    X(cuParamSeti) X(cuParamSetf) X(cuParamSetv) X(cuLaunch) X(cuLaunchGrid) X(cuLaunchGridAsync)
    X(cuStreamBeginCapture_v2) X(cuStreamBeginCaptureToGraph) X(cuStreamEndCapture) X(cuStreamIsCapturing)
    X(cuStreamGetCaptureInfo_v3) X(cuStreamUpdateCaptureDependencies_v2) X(cuThreadExchangeStreamCaptureMode)
    X(cuGraphCreate) X(cuGraphClone) X(cuGraphDestroy) X(cuGraphDebugDotPrint) X(cuGraphGetNodes) X(cuGraphGetRootNodes)
    X(cuGraphGetEdges_v2) X(cuGraphAddDependencies_v2) X(cuGraphRemoveDependencies_v2) X(cuGraphNodeGetDependencies_v2)
    X(cuGraphNodeGetDependentNodes_v2) X(cuGraphNodeGetType) X(cuGraphNodeFindInClone) X(cuGraphDestroyNode)
    X(cuGraphConditionalHandleCreate) X(cuUserObjectCreate) X(cuUserObjectRetain) X(cuUserObjectRelease)
    X(cuGraphRetainUserObject) X(cuGraphReleaseUserObject) X(cuGraphAddNode_v2) X(cuGraphNodeSetParams)
    X(cuGraphExecNodeSetParams) X(cuGraphAddEmptyNode) X(cuGraphAddKernelNode_v2) X(cuGraphKernelNodeSetParams_v2)
    X(cuGraphExecKernelNodeSetParams_v2) X(cuGraphKernelNodeGetParams_v2) X(cuGraphKernelNodeGetAttribute)
    X(cuGraphKernelNodeSetAttribute) X(cuGraphKernelNodeCopyAttributes) X(cuGraphAddMemcpyNode)
    X(cuGraphMemcpyNodeGetParams) X(cuGraphMemcpyNodeSetParams) X(cuGraphExecMemcpyNodeSetParams)
    X(cuGraphAddMemsetNode) X(cuGraphMemsetNodeGetParams) X(cuGraphMemsetNodeSetParams)
    X(cuGraphExecMemsetNodeSetParams) X(cuGraphAddHostNode) X(cuGraphHostNodeSetParams) X(cuGraphExecHostNodeSetParams)
    X(cuGraphHostNodeGetParams) X(cuGraphAddBatchMemOpNode) X(cuGraphBatchMemOpNodeSetParams)
    X(cuGraphExecBatchMemOpNodeSetParams) X(cuGraphBatchMemOpNodeGetParams) X(cuGraphAddChildGraphNode)
    X(cuGraphChildGraphNodeGetGraph) X(cuGraphExecChildGraphNodeSetParams) X(cuGraphAddEventRecordNode)
    X(cuGraphEventRecordNodeGetEvent) X(cuGraphEventRecordNodeSetEvent) X(cuGraphExecEventRecordNodeSetEvent)
    X(cuGraphAddEventWaitNode) X(cuGraphEventWaitNodeGetEvent) X(cuGraphEventWaitNodeSetEvent)
    X(cuGraphExecEventWaitNodeSetEvent) X(cuGraphAddMemAllocNode) X(cuGraphMemAllocNodeGetParams)
    X(cuGraphAddMemFreeNode) X(cuGraphMemFreeNodeGetParams) X(cuDeviceGetGraphMemAttribute)
    X(cuDeviceSetGraphMemAttribute) X(cuDeviceGraphMemTrim) X(cuGraphInstantiateWithFlags)
    X(cuGraphInstantiateWithParams) X(cuGraphExecGetFlags) X(cuGraphExecUpdate_v2) X(cuGraphNodeGetEnabled)
    X(cuGraphNodeSetEnabled) X(cuGraphUpload) X(cuGraphLaunch) X(cuGraphExecDestroy)
    // clang-format on
}

int main() {
    setbuf(stdout, nullptr);
    puts("section: beforeInit");
    if (!fork()) driverOnly = true, callAll(), _exit(0);
    wait(nullptr);
    puts("section: afterInit");
    cudaFree(nullptr), callAll();
}
