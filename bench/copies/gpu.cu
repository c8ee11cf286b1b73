// Times 2D and 3D copies with and without rerouting, in one process, and verifies every byte. Run it under `heddle
// gpu`. Stdout gets a table with tabs, which report.awk turns into the figures in the docs.
#include "cases.h"

#include <heddle.h>

namespace {

constexpr double BUDGET_US = 6000;
constexpr unsigned RANDOM_SEED = 2027, RANDOM_CASES = 200;

void print_row(const char *group, const Case &c, double plain_us, double heddle_us) {
    std::printf("%s\t%s\t%s\t%zu\t%zu\t%.1f\t%.1f\t%s\n", group, c.name.c_str(), c.direction.name, c.width, c.rows(),
                plain_us, heddle_us, heddle_route_name(heddle_last_route()));
}

// The two take turns, and each keeps the middle one of its three medians, so that a disturbance spoils neither.
template <typename Plain, typename Fast> void compare(const char *group, const Case &c, Plain plain, Fast fast) {
    constexpr int ROUNDS = 3;
    constexpr double TOO_SLOW_TO_REPEAT_US = 100000;
    std::vector<double> plain_us, heddle_us;
    for (int round = 0; round < ROUNDS; round++) {
        heddle_set_route(HEDDLE_ROUTE_PLAIN);
        if (round == 0 || plain_us[0] < TOO_SLOW_TO_REPEAT_US) plain_us.push_back(median_us(BUDGET_US, plain));
        heddle_set_route(HEDDLE_ROUTE_AUTO);
        heddle_us.push_back(median_us(BUDGET_US, fast));
    }
    print_row(group, c, median(plain_us), median(heddle_us));
}

void measure(const Bench &bench, const char *group, const std::vector<Case> &cases) {
    for (const Case &c : cases) {
        auto run = [&] { bench.run(c); };
        bench.verify(c, run);
        compare(group, c, run, run);
    }
}

// One copy at a time, with the host's threads asleep and its caches as cold as a pause leaves them.
void measure_after_pauses(const Bench &bench) {
    constexpr int ROUNDS = 11;
    for (const Case &c : paused_cases()) {
        std::vector<double> plain_us, heddle_us;
        for (int round = 0; round < 2 * ROUNDS; round++) {
            heddle_set_route(round % 2 ? HEDDLE_ROUTE_AUTO : HEDDLE_ROUTE_PLAIN);
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            double start = now_us();
            bench.run(c);
            (round % 2 ? heddle_us : plain_us).push_back(now_us() - start);
        }
        print_row("paused", c, median(plain_us), median(heddle_us));
    }
}

// Rows scattered over pageable memory, against the driver's batch copy.
void measure_row_pointers(const Bench &bench, Direction direction) {
    constexpr size_t ROWS = 4096, WIDTH = 4000;
    Case c = make_case("4096x4000", direction, WIDTH, ROWS, 1, {0, 3 * WIDTH + 16, ROWS}, {0, 4096, ROWS});
    std::vector<void *> to(ROWS);
    std::vector<const void *> from(ROWS);
    std::vector<size_t> sizes(ROWS, WIDTH);
    for (size_t row = 0; row < ROWS; row++) {
        to[row] = bench.dst[direction.dst] + c.row_offset(c.dst, row);
        from[row] = bench.src[direction.src] + c.row_offset(c.src, row);
    }
    auto batch = [&] {
        cudaMemcpyAttributes attributes = {};
        attributes.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
        size_t first = 0;
        CHECK(cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), ROWS, &attributes, &first, 1, bench.stream));
        CHECK(cudaStreamSynchronize(bench.stream));
    };
    auto rows = [&] {
        CHECK(
            direction.dst == DEVICE
                ? heddle_upload_rows(heddle_view_2d(to[0], 1, WIDTH, ROWS, c.dst.pitch), from.data(), bench.stream)
                : heddle_download_rows(to.data(), heddle_view_2d(from[0], 1, WIDTH, ROWS, c.src.pitch), bench.stream));
    };
    bench.verify(c, rows);
    compare("rows", c, batch, rows);
}

} // namespace

// With any argument, it times only the set-up.
int main(int argc, char **) {
    CHECK(cudaFree(nullptr));
    double start = now_us();
    CHECK(heddle_prepare());
    std::fprintf(stderr, "set-up took %.1f ms\n", (now_us() - start) / 1000);
    if (argc > 1) return 0;

    Bench bench;
    std::printf("group\tshape\tdirection\twidth\trows\tplain_us\theddle_us\troute\n");
    measure(bench, "listed", listed_cases());
    measure(bench, "faces", face_cases());
    measure_row_pointers(bench, DIRECTIONS[0]);
    measure_row_pointers(bench, DIRECTIONS[1]);
    measure_after_pauses(bench);
    measure(bench, "random", random_cases(RANDOM_CASES, RANDOM_SEED));
}
