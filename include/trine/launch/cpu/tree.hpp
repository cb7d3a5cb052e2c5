// The tree of order/tree.hpp on the CPU.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <type_traits>

#include <trine/argument/elements.hpp>
#include <trine/argument/pack.hpp>
#include <trine/core/cpu_target.hpp>
#include <trine/core/routine.hpp>
#include <trine/launch/cpu/loop.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/threads.hpp>
#include <trine/order/tree.hpp>

namespace trine {
class Max;
class Min;
class Plus;
}  // namespace trine

namespace trine::detail {

// How many values are gathered in the first-level cache, and then folded.
template <class T>
inline constexpr Index leaf_size =
    static_cast<Index>(std::bit_floor(greater(cpu_tuning::leaf_bytes / sizeof(T), std::size_t{1})));

template <class T, class Op>
TRINE_INLINE T fold_four(const Op& op, const T* four) {
  const T left = op(four[0], four[1]);
  const T right = op(four[2], four[3]);
  return op(left, right);
}

// Where values are likely to lie. Bursts from main memory outrun the hardware's prefetcher.
enum class Locality { Cache, MainMemory };

// Folds as many fours as it can in vectors, and returns how many. They pass through a local strip,
// so that the compiler need not know how `to` and `from` overlap.
template <class T, class Op>
TRINE_INLINE Index fold_strips(const Op& op, const T* from, Index groups, T* to,
                               Locality /*locality*/) {
  constexpr int length = cpu_tuning::strip_length(false);
  Index done = 0;
  if constexpr (sizeof(T) <= cpu_tuning::most_vector_value_bytes) {
    for (; groups - done >= length; done += length) {
      Uninitialised<T, length> strip;
      for (int i = 0; i < length; ++i)
        strip.values[i] = detail::fold_four(op, from + 4 * (done + i));
      for (int i = 0; i < length; ++i) to[done + i] = strip.values[i];
    }
  }
  return done;
}

#if TRINE_X86_TARGETS
// The library holds this for float and double. Such a template has no constraint, since compilers
// disagree on whether that is part of its symbol.
template <class T>
Index add_fours(const T* from, Index groups, T* to, Locality locality);

template <Real T>
TRINE_INLINE Index fold_strips(const HostRoutine<Plus>& /*op*/, const T* from, Index groups, T* to,
                               Locality locality) {
  return groups >= 8 ? detail::add_fours(from, groups, to, locality) : 0;
}
#endif

// Climbs two levels of the tree. `to` may be `from`. Returns how many values are left.
template <class T, class Op>
TRINE_INLINE Index fold_fours(const Op& op, const T* from, Index count, T* to,
                              Locality locality = Locality::Cache) {
  const Index groups = count / 4;
  for (Index i = detail::fold_strips(op, from, groups, to, locality); i < groups; ++i)
    to[i] = detail::fold_four(op, from + 4 * i);
  if (4 * groups == count) return groups;
  T rest = from[4 * groups];
  for (Index i = 4 * groups + 1; i < count; ++i) rest = op(rest, from[i]);
  to[groups] = rest;
  return groups + 1;
}

// For float and double.
template <bool Highest, class T>
T extreme_of(const T* values, Index count);

// `fold` with Plus, as the library was compiled.
template <class T>
T compiled_sum(const T* values, Index count, T* work);

template <class T>
inline constexpr bool has_compiled_sum =
    Real<T> || std::is_same_v<T, std::int64_t> || std::is_same_v<T, std::uint64_t>;

// The tree over `count` values, at least one. `work` has room for a quarter of them, rounded up,
// and may be `values`.
template <class T, TargetSet targets = TargetSet::All, class Op>
T fold([[maybe_unused]] const Op& op, const T* values, Index count, [[maybe_unused]] T* work,
       [[maybe_unused]] Locality locality = Locality::Cache) {
  if (count == 1) return *values;
  constexpr bool is_max = std::is_same_v<Op, HostRoutine<Max>>;
  if constexpr (Real<T> && (is_max || std::is_same_v<Op, HostRoutine<Min>>)) {
    return detail::extreme_of<is_max>(values, count);
  } else if constexpr (unoptimised_build && has_compiled_sum<T> &&
                       std::is_same_v<Op, HostRoutine<Plus>>) {
    return detail::compiled_sum(values, count, work);
  } else {
    detail::vectorised<safe_loops_over<T>, targets>([&] {
      const Op local = op;
      const T* from = values;
      T* const to = work;
      for (Index left = count; left > 1; from = to)
        left =
            detail::fold_fours(local, from, left, to, left == count ? locality : Locality::Cache);
    });
    return *work;
  }
}

// Whether a body only hands on the elements of one array, which can then be folded where they are.
template <class Body>
inline constexpr bool gives_own_elements = false;
template <class T, int Rank, bool Strided, TargetSet targets, class Sequence, class... Rest>
inline constexpr bool gives_own_elements<
    Body<T, HostRoutine<Identity>,
         CursorPackOf<Sequence, ElementCursor<T, Rank, Intent::Read, Strided>, Rest...>, Rank,
         targets>> = true;

template <class Body, class Op>
TRINE_NOINLINE typename Body::Value reduce_leaf(const Body& body, const Op& op, Range positions) {
  using T = typename Body::Value;
  alignas(line_alignment<T>) unsigned char room[leaf_size<T> * sizeof(T)];
  T* values = reinterpret_cast<T*>(room);
  if constexpr (gives_own_elements<Body>) {
    const T* elements = detail::member<0>(body.cursors.cursors).data;
    const bool large =
        body.domain.positions.size() > cpu_tuning::most_cached_sum_bytes / bytes_of<T>;
    if (body.domain.is_dense()) {
      return detail::fold<T, Body::targets>(op, elements + positions.first, positions.size(),
                                            values, large ? Locality::MainMemory : Locality::Cache);
    }
  }
  detail::sweep(body, positions, values);
  return detail::fold<T, Body::targets>(op, values, positions.size(), values);
}

// The same as reduce_range, with no recursion.
template <class Body, class Op>
TRINE_NOINLINE typename Body::Value reduce_on_heap(const Body& body, const Op& op, Range positions,
                                                   Index leaf) {
  using T = typename Body::Value;
  Forest forest = Forest::of<T>(op);
  for (Index first = positions.first; first < positions.last; first += leaf) {
    const T value = detail::reduce_leaf(body, op, {first, lesser(first + leaf, positions.last)});
    forest.add({first - positions.first, floor_log2(leaf)}, std::addressof(value));
  }
  return forest.total<T>();
}

// The tree over a node, or over the first positions of one, on this thread.
template <class Body, class Op>
typename Body::Value reduce_range(const Body& body, const Op& op, Range positions) {
  using T = typename Body::Value;
  // Elements that are folded where they are need room only for a quarter of them.
  const bool in_place = gives_own_elements<Body> && body.domain.is_dense();
  const Index leaf = (in_place ? 4 : 1) * leaf_size<T>;
  if (positions.size() <= leaf) return detail::reduce_leaf(body, op, positions);
  if constexpr (sizeof(T) > cpu_tuning::most_stacked_value_bytes) {
    if (floor_log2((positions.size() - 1) / leaf) >= cpu_tuning::stacked_levels(sizeof(T)))
      return detail::reduce_on_heap(body, op, positions, leaf);
  }
  const Index middle = positions.first + (Index{1} << floor_log2(positions.size() - 1));
  const T left = detail::reduce_range(body, op, {positions.first, middle});
  const T right = detail::reduce_range(body, op, {middle, positions.last});
  return op(left, right);
}

// Hands the value of a node to its second parameter.
using ComputeNode = FunctionRef<void(Node, FunctionRef<void(const void*)>)>;

// Adds a range, whose nodes several threads may compute at once.
void grow_forest(Forest& forest, int threads, CostEstimate& cost, Range range, ComputeNode compute);

// Adds the body's positions to the forest, in which the call's position 0 is at `shift`.
template <class Body, class Op>
void cpu_reduce(const Body& body, const Op& op, int threads, Index shift, Forest& forest) {
  const Range all = body.domain.positions;
  static CostEstimate cost;
  detail::grow_forest(forest, threads, cost, {all.first + shift, all.last + shift},
                      [&](Node node, FunctionRef<void(const void*)> deliver) {
                        const auto value = detail::reduce_range(
                            body, op, {node.first - shift, node.range().last - shift});
                        deliver(std::addressof(value));
                      });
}

}  // namespace trine::detail
