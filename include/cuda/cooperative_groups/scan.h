/* Prefix sums, and other scans, over a tile or a coalesced group. */
#pragma once

#include "../cooperative_groups.h"

#ifdef __CUDA__
namespace cooperative_groups {

#define __HEDDLE_OPERATION(name, expression)                                                                           \
    template <class _T> struct name {                                                                                  \
        __HEDDLE_DEVICE _T operator()(_T a, _T b) const { return expression; }                                         \
    };

/* clang-format off */
__HEDDLE_OPERATION(plus, a + b) __HEDDLE_OPERATION(less, b < a ? b : a) __HEDDLE_OPERATION(greater, a < b ? b : a)
__HEDDLE_OPERATION(bit_and, a & b) __HEDDLE_OPERATION(bit_or, a | b) __HEDDLE_OPERATION(bit_xor, a ^ b);
/* clang-format on */

namespace details {
template <class _Group, class _T, class _Operation>
__HEDDLE_DEVICE _T scan_lanes(const _Group &group, _T value, _Operation operation) {
    for (unsigned distance = 1; distance < group.size(); distance *= 2) {
        _T before = group.shfl_up(value, distance);
        if (distance <= group.thread_rank()) value = operation(value, before);
    }
    return value;
}

template <bool _Inclusive, class _T, class _Operation>
__HEDDLE_DEVICE _T scan(const coalesced_group &group, _T value, _Operation operation) {
    value = scan_lanes(group, value, operation);
    if (_Inclusive) return value;
    value = group.shfl_up(value, 1);
    return group.thread_rank() ? value : _T{};
}

template <bool _Inclusive, unsigned _Size, class _T, class _Operation>
__HEDDLE_DEVICE _T scan(const thread_block_tile<_Size> &tile, _T value, _Operation operation) {
    thread_block_tile<(_Size < 32 ? _Size : 32)> lanes(0, 1);
    unsigned warp = tile.thread_rank() / 32;
    value = scan_lanes(lanes, value, operation);
    _T earlier_warps = _Size > 32 ? fold_warps(_Size, value, 0, warp, operation) : value;
    if (warp) value = operation(value, earlier_warps);
    if (_Inclusive) return value;
    value = lanes.shfl_up(value, 1);
    return lanes.thread_rank() ? value : warp ? earlier_warps : _T{};
}

/* Combines a value into one of libcu++'s atomics, and returns what it held before. */
template <class _Target, class _T, class _Operation>
__HEDDLE_DEVICE _T update(_Target &target, _T value, _Operation operation) {
    auto old = target.load();
    while (!target.compare_exchange_weak(old, operation(old, value))) {
    }
    return old;
}

/* The scan goes on from what the atomic held, and leaves the total there. */
template <bool _Inclusive, class _Group, class _Target, class _T, class _Operation>
__HEDDLE_DEVICE _T scan_and_update(const _Group &group, _Target &target, _T value, _Operation operation) {
    _T inclusive = scan<true>(group, value, operation), start = value;
    if (group.thread_rank() == group.size() - 1) start = update(target, inclusive, operation);
    start = group.shfl(start, group.size() - 1);
    if (_Inclusive) return operation(start, inclusive);
    _T exclusive = scan<false>(group, value, operation);
    return group.thread_rank() ? operation(start, exclusive) : start;
}
} // namespace details

template <class _Group, class _T, class _Operation = plus<_T>>
__HEDDLE_DEVICE _T inclusive_scan(const _Group &group, _T value, _Operation operation = {}) {
    return details::scan<true>(group, value, operation);
}

template <class _Group, class _T, class _Operation = plus<_T>>
__HEDDLE_DEVICE _T exclusive_scan(const _Group &group, _T value, _Operation operation = {}) {
    return details::scan<false>(group, value, operation);
}

template <class _Group, class _Target, class _T, class _Operation = plus<_T>>
__HEDDLE_DEVICE _T inclusive_scan_update(const _Group &group, _Target &&target, _T value, _Operation operation = {}) {
    return details::scan_and_update<true>(group, target, value, operation);
}

template <class _Group, class _Target, class _T, class _Operation = plus<_T>>
__HEDDLE_DEVICE _T exclusive_scan_update(const _Group &group, _Target &&target, _T value, _Operation operation = {}) {
    return details::scan_and_update<false>(group, target, value, operation);
}

} // namespace cooperative_groups
#endif
