// The tree of order/tree.hpp over a few values, in one thread's registers.
#pragma once

#include <utility>

#include <trine/core/shape.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/math/number.hpp>
#include <trine/math/ordinal.hpp>

namespace trine::detail {

template <int First, int Size, class T, class Op, class Leaf>
TRINE_HD TRINE_CALLS_ROUTINE T subtree(const Op& op, const Leaf& leaf, int count) {
  if constexpr (Size == 1) {
    return leaf(First);
  } else {
    const T left = detail::subtree<First, Size / 2, T>(op, leaf, count);
    if (First + Size / 2 >= count) return left;
    return op(left, detail::subtree<First + Size / 2, Size / 2, T>(op, leaf, count));
  }
}

// What becomes of the loads beyond the count. A vectorised loop can only repeat the last, which
// takes an address for each; code that can skip them needs one in all.
enum class SpareLoads { Repeated, Skipped };

template <class T, SpareLoads spare, class Leaf>
TRINE_HD TRINE_CALLS_ROUTINE T preload(const Leaf& leaf, int i, int count) {
  if constexpr (spare == SpareLoads::Repeated) {
    return leaf(lesser(i, count - 1));
  } else {
    return i == 0 || i < count ? leaf(i) : detail::zero_bytes<T>();
  }
}

template <class T, SpareLoads spare, class Op, class Leaf, int... Nth>
TRINE_HD TRINE_CALLS_ROUTINE T preloaded_tree(const Op& op, const Leaf& leaf, int count,
                                              std::integer_sequence<int, Nth...> /*each*/) {
  const T values[] = {detail::preload<T, spare>(leaf, Nth, count)...};
  return detail::subtree<0, sizeof...(Nth), T>(
      op, [&](int i) { return values[i]; }, count);
}

// Over leaf(0) to leaf(count - 1), for a count from 1 to Most, which is a power of two. Small
// values are all loaded first, so that the loads overlap and a loop around this is vectorised.
template <int Most, class T, SpareLoads spare = SpareLoads::Repeated, class Op, class Leaf>
TRINE_HD TRINE_CALLS_ROUTINE T short_tree(const Op& op, const Leaf& leaf, int count) {
  if constexpr (sizeof(T) <= 32) {
    return detail::preloaded_tree<T, spare>(op, leaf, count,
                                            std::make_integer_sequence<int, Most>{});
  } else {
    return detail::subtree<0, Most, T>(op, leaf, count);
  }
}

// The same for numbers, with no branch: a leaf beyond the count repeats the first, and is dropped.
template <int First, int Size, class T, class Op, class Leaf>
TRINE_HD TRINE_CALLS_ROUTINE T branchless_tree(const Op& op, const Leaf& leaf, int count) {
  if constexpr (Size == 1) {
    return leaf(First & ((First - count) >> 31));
  } else {
    const T left = detail::branchless_tree<First, Size / 2, T>(op, leaf, count);
    const T both =
        op(left, detail::branchless_tree<First + Size / 2, Size / 2, T>(op, leaf, count));
    return detail::blend(First + Size / 2 < count, both, left);
  }
}

// The values at data[0], data[stride] and so on, as leaves of type T.
template <class T, class Element>
struct Strided {
  const Element* data;
  Index stride = 1;

  TRINE_HD TRINE_INLINE T operator()(int i) const { return detail::convert<T>(data[i * stride]); }
};

}  // namespace trine::detail
