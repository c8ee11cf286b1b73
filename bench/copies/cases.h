// The copies that the GPU benchmark times.
#pragma once

#include "harness.h"

#include <cmath>

// Within the device, the source has the host's layout.
inline Case make_case(std::string name, Direction direction, size_t width, size_t height, size_t depth, Side host,
                      Side device) {
    bool to_device = direction.dst == DEVICE;
    return {std::move(name), direction, width, height, depth, to_device ? device : host, to_device ? host : device};
}

inline std::vector<Case> listed_cases() {
    static const struct {
        const char *name;
        size_t width, height, host_pitch, device_pitch;
    } shapes[] = {
        {"tile64", 256, 64, 256, 512},           {"1366x768u8", 1366, 768, 1366, 1536},
        {"760sq-f32", 3040, 760, 3040, 3072},    {"1080pRGB", 5760, 1080, 5760, 6144},
        {"4kRGB+1", 11523, 2160, 11523, 11776},  {"4800x9600", 38400, 4800, 38400, 38912},
        {"tile512of8k", 2048, 512, 32768, 2048}, {"100Bx100k", 100, 100000, 100, 512},
        {"aos12of64", 12, 1048576, 64, 12},      {"hostcol8", 8, 65536, 4096, 8},
        {"devcol8", 8, 65536, 8, 4096},          {"devhalo24", 24, 262144, 24, 4096},
        {"chan4of16", 4, 2097152, 4, 16},
    };
    std::vector<Case> cases;
    for (const auto &shape : shapes)
        for (Direction direction : DIRECTIONS)
            cases.push_back(make_case(shape.name, direction, shape.width, shape.height, 1,
                                      {0, shape.host_pitch, shape.height}, {0, shape.device_pitch, shape.height}));
    return cases;
}

// The three faces of a cube of floats on the device, each packed densely on the other side.
inline std::vector<Case> face_cases() {
    constexpr size_t N = 512, ROW = N * sizeof(float);
    static const struct {
        const char *name;
        size_t width, height, depth;
    } faces[] = {{"face-x", sizeof(float), N, N}, {"face-y", ROW, 1, N}, {"face-z", ROW, N, 1}};
    std::vector<Case> cases;
    for (const auto &face : faces)
        for (Direction direction : DIRECTIONS)
            cases.push_back(make_case(face.name, direction, face.width, face.height, face.depth,
                                      {0, face.width, face.height}, {0, ROW, N}));
    return cases;
}

// Wide rows of pageable memory, for which the plain call is at its best and waking threads matters most.
inline std::vector<Case> paused_cases() {
    constexpr size_t WIDTH = 4096;
    std::vector<Case> cases;
    for (size_t height : {64, 128, 256, 512, 1024, 4096})
        for (Direction direction : {DIRECTIONS[0], DIRECTIONS[1]})
            cases.push_back(make_case("paused-" + std::to_string(WIDTH * height >> 10) + "KiB", direction, WIDTH,
                                      height, 1, {0, WIDTH, height}, {0, WIDTH + 512, height}));
    return cases;
}

// Widths from 1 byte to 32 KiB and sizes from 16 KiB to 64 MiB, both log-uniform. Each side is dense half of the time,
// and otherwise has 1 byte to 16 KiB of padding, log-uniform too; a quarter of the sides start at an odd address. Rows
// are dropped where a side would span more than MAX_SPAN.
inline std::vector<Case> random_cases(size_t count, unsigned seed) {
    std::mt19937_64 random(seed);
    auto log_uniform = [&](double low, double high) {
        double fraction = static_cast<double>(random() >> 11) / static_cast<double>(uint64_t{1} << 53);
        return static_cast<size_t>(low * std::pow((high + 1) / low, fraction));
    };
    std::vector<Case> cases;
    for (size_t i = 0; i < count; i++) {
        size_t width = log_uniform(1, 32 << 10);
        size_t height = std::max<size_t>(log_uniform(16 << 10, 64 << 20) / width, 1);
        Side sides[2];
        for (Side &side : sides) {
            side.pitch = width + (random() % 2 ? log_uniform(1, 16 << 10) : 0);
            side.offset = random() % 4 ? 0 : random() % 256 | 1;
            height = std::min(height, MAX_SPAN / side.pitch);
        }
        for (Side &side : sides) side.rows_per_slice = height;
        cases.push_back({"random" + std::to_string(i), DIRECTIONS[i % std::size(DIRECTIONS)], width, height, 1,
                         sides[0], sides[1]});
    }
    return cases;
}
