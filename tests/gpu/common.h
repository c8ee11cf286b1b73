// What the tests of libheddle and of the interposer share. They run on the simulator, and on a real GPU as well.
#pragma once

#include "../strided/random_copy.h"

#include <cuda_runtime.h>
#include <heddle.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FAILURE_DETAIL heddle_last_error()
#include "../expect.h"

enum Memory { PAGEABLE, PINNED, DEVICE, MANAGED };

// Random bytes in memory of any kind, and on the host what they ought to be.
struct Buffer {
    Memory memory;
    Placement at;
    unsigned char *bytes = nullptr, *expected;

    Buffer(Memory kind, Placement placement, uint64_t *random) : memory(kind), at(placement) {
        expected = static_cast<unsigned char *>(malloc(at.size));
        random_fill(random, expected, at.size);
        if (memory == PAGEABLE) bytes = static_cast<unsigned char *>(malloc(at.size));
        if (memory == PINNED) OK(cudaMallocHost(&bytes, at.size));
        if (memory == DEVICE) OK(cudaMalloc(&bytes, at.size));
        if (memory == MANAGED) OK(cudaMallocManaged(&bytes, at.size));
        OK(cudaMemcpyAsync(bytes, expected, at.size, cudaMemcpyDefault, cudaStreamPerThread));
        OK(cudaStreamSynchronize(cudaStreamPerThread));
    }
    Buffer(const Buffer &) = delete;

    ~Buffer() {
        if (memory == PAGEABLE) {
            free(bytes);
        } else {
            OK(memory == PINNED ? cudaFreeHost(bytes) : cudaFree(bytes));
        }
        free(expected);
    }

    heddle_view view(Box box) const {
        return heddle_view_3d(bytes + at.offset, 1, box.width, box.height, box.depth, at.pitch, at.slice_pitch);
    }

    void expect_copy_of(const Buffer &src, Box box) { reference_copy(expected, at, src.expected, src.at, box); }

    // Reads every byte, rows and gaps alike, in the stream's order.
    bool is_as_expected(cudaStream_t stream) const {
        unsigned char *actual = static_cast<unsigned char *>(malloc(at.size));
        OK(cudaMemcpyAsync(actual, bytes, at.size, cudaMemcpyDefault, stream));
        OK(cudaStreamSynchronize(stream));
        bool same = memcmp(actual, expected, at.size) == 0;
        free(actual);
        return same;
    }
};

inline Placement padded_by(size_t padding, Box box) {
    size_t pitch = box.width + padding;
    return {0, pitch, pitch * box.height, pitch * box.height * box.depth};
}

struct Test {
    const char *name;
    void (*run)();
};

#define TEST(function) {#function, function}

// Runs the tests that the command line names.
template <size_t COUNT> int run_tests(const Test (&tests)[COUNT], int argc, char **argv) {
    EXPECT(argc > 1);
    for (int i = 1; i < argc; i++) {
        const Test *test = tests;
        while (test < tests + COUNT && strcmp(test->name, argv[i]) != 0) test++;
        EXPECT(test < tests + COUNT);
        test->run();
    }
    return 0;
}
