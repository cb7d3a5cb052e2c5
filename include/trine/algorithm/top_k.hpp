// The first k elements of a sort, without the sort. Cut into chunks, the data has them all in the k
// chunks whose own first elements come first.
#pragma once

#include <limits>
#include <type_traits>

#include <trine/algorithm/dense.hpp>
#include <trine/algorithm/indexed.hpp>
#include <trine/algorithm/positions.hpp>
#include <trine/algorithm/reduce_rows.hpp>
#include <trine/algorithm/sort.hpp>
#include <trine/argument/indices.hpp>
#include <trine/launch/packing.hpp>
#include <trine/order/operators.hpp>

namespace trine {
namespace detail {

// The positions in the chosen chunks, and then those after the last whole chunk.
struct PositionInChunks {
  int level;
  Index chunk_count;

  TRINE_HD TRINE_INLINE Index operator()(Index i, View<const Index> chosen) const {
    const Index number = i >> level;
    const Index chunk = number < chosen.size() ? chosen[number] : chunk_count;
    return (chunk << level) + (i - (number << level));
  }
};

struct FirstOfChunk {
  template <class Compare, class Chunk, class K>
  TRINE_HD TRINE_CALLS_ROUTINE void operator()(const Compare& compare, const Chunk& chunk,
                                               K& first) const {
    first = chunk[0];
    for (Index i = 1; i < chunk.size(); ++i) {
      if (compare(chunk[i], first)) first = chunk[i];
    }
  }
};

// The outputs have the places that they have in top_k, so an error counts them as the caller does.
struct AssignBoth {
  template <class K, class Value, class Position>
  TRINE_HD TRINE_INLINE void operator()(const K& key, Value& value, Position& position,
                                        Index i) const {
    Assign{}(key, value);
    Assign{}(i, position);
  }
};

// About the root of count / k, which makes the two sorts equally long. 0 if chunks gain nothing.
inline int top_k_chunk_level(Index count, Index k) {
  const int level = floor_log2(count / k) / 2;
  return level >= 2 && count > 1024 ? level : 0;
}

inline namespace TRINE_COMPILER_NAMESPACE {

// A gather that brings no host range to the device, and needs no room there for an Array.
template <Data Positions, class T, Output Y>
void gather_few(Where where, Positions& positions, const Part<const T, 1>& source, const Y& y) {
  try {
    trine::gather(detail::host_if_range(source.region, where), positions, source, y);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::OutOfMemory || source.region.on_device) throw;
    trine::gather(Mode::SingleCpu, positions, source, y);
  }
}

// Gives each chunk a key that none of its own comes before, and that one of them equals.
template <class Order, class K>
void find_firsts(Where where, const Order& order, const Rows<const K, 2>& chunks,
                 Array<K>& firsts) {
  detail::run_loop(where, "top_k", detail::adapt(FirstOfChunk{}, order), chunks,
                   trine::out(firsts));
}

template <class K, bool Descending>
void find_firsts(Where where, const RadixOrder<K, Descending>& /*order*/,
                 const Rows<const K, 2>& chunks, Array<K>& firsts) {
  using Limits = std::numeric_limits<Computed<K>>;
  const Computed<K> last =
      Floating<K> ? Limits::quiet_NaN() : (Descending ? Limits::lowest() : (Limits::max)());
  trine::reduce_rows(where, std::conditional_t<Descending, Max, Min>{}, last, chunks,
                     trine::out(firsts));
}

// The ascending positions among which the first k lie.
template <class Compare, class K>
Array<Index> candidates_in_chunks(Where where, const Compare& compare, const Part<const K, 1>& x,
                                  Index k, int level) {
  const Index length = Index{1} << level;
  const Index chunk_count = x.size() >> level;
  const auto chunks = trine::shaped(trine::slice(x, 0, chunk_count * length), chunk_count, length);
  Array<K> firsts(chunk_count);
  Array<Index> order(chunk_count);
  detail::find_firsts(where, detail::order_for<K>(compare), trine::rows(chunks), firsts);
  trine::iota(where, trine::out(order));
  trine::sort_by_key(where, compare, trine::inout(firsts), trine::inout(order));
  const auto chosen = trine::slice(order, 0, k);
  trine::sort(where, trine::inout(chosen));
  Array<Index> positions(k * length + x.size() % length);
  trine::transform(where, PositionInChunks{level, chunk_count}, trine::indices(positions.size()),
                   trine::whole(chosen), trine::out(positions));
  return positions;
}

template <class K>
struct Ranking {
  Array<K> keys;
  Array<Index> positions;
};

// Starts with the first k elements of x in this order.
template <class Compare, Data X, class K = ValueOf<X>>
Ranking<K> rank_first(Where where, const Compare& compare, X& x, Index k) {
  Array<K> room;
  const Part<const K, 1> all{detail::dense(where, detail::read_only_part(x), room)};
  Ranking<K> result;
  if (const int level = detail::top_k_chunk_level(all.size(), k); level > 0) {
    result.positions = detail::candidates_in_chunks(where, compare, all, k, level);
    result.keys = Array<K>(result.positions.size());
    detail::gather_few(where, result.positions, all, trine::out(result.keys));
  } else {
    result.keys = detail::copy_of(where, all);
    result.positions = Array<Index>(all.size());
    trine::iota(where, trine::out(result.positions));
  }
  trine::sort_by_key(where, compare, trine::inout(result.keys), trine::inout(result.positions));
  return result;
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// The first elements that a sort of x by `compare` would give, and their row-major positions in x.
// The length of the outputs is k.
template <class Compare, detail::Data X, detail::Output Values, detail::Output Positions>
void top_k(Where where, const Compare& compare, X&& x, const Values& values,
           const Positions& positions) {
  static_assert(Values::rank == 1, "Trine: the values of top_k have rank 1");
  detail::require_comparison<Compare, detail::ValueOf<X>>();
  const Index k = values.region.size();
  const Index count = detail::as_part(x).size();
  detail::check_top_k(k, count);
  detail::check_positions("top_k", count, k, positions);
  if (k == 0) return;
  const auto first = detail::rank_first(where, compare, x, k);
  const auto keys = trine::slice(first.keys, 0, k);
  const auto found = trine::slice(first.positions, 0, k);
  detail::run_loop(where, "top_k", detail::AssignBoth{}, detail::input(keys), values, positions,
                   detail::input(found));
}

// The largest first, and NaNs last.
template <detail::Data X, detail::Output Values, detail::Output Positions>
void top_k(Where where, X&& x, const Values& values, const Positions& positions) {
  trine::top_k(where, Greater{}, x, values, positions);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
