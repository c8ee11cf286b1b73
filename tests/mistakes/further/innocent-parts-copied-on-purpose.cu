// Quarters and halves of buffers are uploaded and downloaded, and each is meant.
#include "buffer.h"

const int N = 1024, THREADS = 256;

__global__ void twice(const float *in, float *out, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = 2 * in[i];
}

__global__ void spectrum(float2 *bins) { bins[threadIdx.x] = make_float2(threadIdx.x, 1); }
__global__ void negate(double *values) { values[threadIdx.x] *= -1; }

float lastDoubled(const float *d_in, int count) {
    float *d_out, last;
    cudaMalloc(&d_out, N * sizeof(float));
    twice<<<N / THREADS, THREADS>>>(d_in, d_out, count);
    cudaMemcpy(&last, d_out + count - 1, sizeof last, cudaMemcpyDeviceToHost);
    cudaFree(d_out);
    return last;
}

// The first quarter of `host` goes into a cleared buffer.
float *uploadQuarter(const std::vector<float> &host) {
    float *d_in;
    cudaMalloc(&d_in, N * sizeof(float));
    cudaMemset(d_in, 0, N * sizeof(float));
    cudaMemcpy(d_in, host.data(), N / 4 * sizeof(float), cudaMemcpyHostToDevice);
    return d_in;
}

bool uploadsAreRight() {
    std::vector<float> ones(N, 1), padded(N);
    for (int i = 0; i < N / 4; i++) padded[i] = 1;
    float *d_padded = uploadQuarter(padded), *d_partlyUsed = uploadQuarter(ones), *d_growing = uploadQuarter(ones);
    bool right =
        lastDoubled(d_padded, N) == 0 && lastDoubled(d_partlyUsed, N / 4) == 2 && lastDoubled(d_growing, N) == 0;
    cudaMemcpy(d_growing + N / 4, &ones[N / 4], 3 * N / 4 * sizeof(float), cudaMemcpyHostToDevice);
    right &= lastDoubled(d_growing, N) == 2;
    for (float *d_in : {d_padded, d_partlyUsed, d_growing}) cudaFree(d_in);
    return right;
}

bool downloadsAreRight() {
    std::vector<float2> bins(N);
    std::vector<double> values(N, 1);
    float2 *d_bins;
    double *d_values;
    cudaMalloc(&d_bins, N * sizeof(float2));
    cudaMalloc(&d_values, N * sizeof(double));
    cudaMemcpy(d_values, values.data(), N * sizeof(double), cudaMemcpyHostToDevice);
    spectrum<<<1, N>>>(d_bins);
    negate<<<1, N>>>(d_values);
    cudaMemcpy(bins.data(), d_bins, N / 2 * sizeof(float2), cudaMemcpyDeviceToHost);
    cudaMemcpy(values.data(), d_values, N / 2 * sizeof(double), cudaMemcpyDeviceToHost);
    cudaFree(d_bins);
    cudaFree(d_values);
    return bins[5].x == 5 && values[5] == -1;
}

int main() {
    return verdict(uploadsAreRight() && downloadsAreRight());
}
