// The verbs that reach all of one array from each element: gather, scatter and lower_bound.
// An index is a row-major position.
#pragma once

#include <cstdint>
#include <limits>
#include <type_traits>

#include <trine/algorithm/for_each.hpp>
#include <trine/argument/guarded.hpp>
#include <trine/argument/position.hpp>
#include <trine/argument/whole.hpp>
#include <trine/data/array.hpp>
#include <trine/math/integer.hpp>
#include <trine/order/comparisons.hpp>

namespace trine {
namespace detail {

// An array to look things up in, given bare or as whole(x).
template <Data X>
auto table(X& x) {
  return Whole<const ValueOf<X>, PartOf<X>::rank>{{}, detail::as_part(x).region};
}

template <class T, int Rank>
Whole<const T, Rank> table(const Whole<T, Rank>& x) {
  return {{}, x.region};
}

// A 128-bit index that is out of range must not wrap into it.
template <Integer T>
TRINE_HD TRINE_INLINE Index to_index(T index) {
  return sizeof(T) > sizeof(Index) ? math::saturate_cast<Index>(index) : static_cast<Index>(index);
}

struct Gather {
  template <class IndexType, class Source, class T>
  TRINE_HD TRINE_INLINE void operator()(IndexType index, const Source& source, T& target,
                                        const Guard& guard) const {
    const auto i = detail::to_index(index);
    if (guard.admits(i, source.size())) target = detail::convert<T>(source[i]);
  }
};

struct Scatter {
  template <class T, class IndexType, class Target>
  TRINE_HD TRINE_INLINE void operator()(const T& value, IndexType index, const Target& target,
                                        const Guard& guard) const {
    const auto i = detail::to_index(index);
    if (guard.admits(i, target.size()))
      target[i] = detail::convert<typename Target::value_type>(value);
  }
};

// Stores only the value whose position an earlier Scatter left at the index.
struct ScatterWinners {
  template <class T, class IndexType, class Target>
  TRINE_HD TRINE_INLINE void operator()(const T& value, IndexType index, const Target& target,
                                        const View<const Index>& winners, Index position) const {
    const auto i = detail::to_index(index);
    if (Range{0, target.size()}.contains(i) && winners[i] == position) {
      target[i] = detail::convert<typename Target::value_type>(value);
    }
  }
};

// Halves the range without a branch, so every needle takes the same steps.
struct LowerBound {
  template <class Compare, class Sorted, class Needle, class IndexType>
  TRINE_HD TRINE_CALLS_ROUTINE void operator()(const Compare& compare, const Sorted& sorted,
                                               const Needle& needle, IndexType& position) const {
    Index first = 0;
    for (Index count = sorted.size(); count > 0; count /= 2) {
      const Index half = count - count / 2;
      first += compare(sorted[first + half - 1], needle) ? half : 0;
    }
    position = static_cast<IndexType>(first);
  }
};

}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// y[i] = source[indices[i]].
template <detail::Data Indices, class Source, detail::Output Y>
void gather(Where where, Indices&& indices, Source&& source, const Y& y) {
  static_assert(detail::Integer<detail::ValueOf<Indices>>, "Trine: indices must be integers");
  detail::run_loop(where, "gather", detail::Gather{}, detail::input(indices), detail::table(source),
                   y, detail::Guarded{{}, "the source of gather"});
}

// y[indices[i]] = values[i]. Where an index repeats, one of its values is kept.
template <detail::Data Values, detail::Data Indices, class T, int Rank, detail::Intent intent,
          template <class, int, detail::Intent> class Kind>
void scatter(Where where, Values&& values, Indices&& indices, const Kind<T, Rank, intent>& y) {
  static_assert(detail::Integer<detail::ValueOf<Indices>>, "Trine: indices must be integers");
  static_assert(intent == detail::Intent::ReadWrite,
                "Trine: scatter takes inout(y), since it need not assign all of y");
  const detail::Whole<T, Rank, intent> target{{}, y.region};
  const detail::Guarded guard{{}, "the target of scatter"};
  if constexpr ((std::is_scalar_v<T> || detail::Number<T>)&&sizeof(T) <= sizeof(Index)) {
    detail::run_loop(where, "scatter", detail::Scatter{}, detail::input(values),
                     detail::input(indices), target, guard);
  } else {
    // Racing stores could mix the members of two values, so their positions race instead.
    const detail::RowMajorPosition<detail::PartOf<Indices>::rank> position;
    Array<Index> winners(y.region.size(), "scatter's positions");
    detail::run_loop(where, "scatter", detail::Scatter{}, position, detail::input(indices),
                     inout(whole(winners)), guard);
    detail::run_loop(where, "scatter", detail::ScatterWinners{}, detail::input(values),
                     detail::input(indices), target, detail::table(winners), position);
  }
}

// For each needle, how many elements of `sorted` come before it.
template <class Compare, class Sorted, detail::Data Needles, class IndexType, int Rank,
          detail::Intent intent>
void lower_bound(Where where, const Compare& compare, Sorted&& sorted, Needles&& needles,
                 const detail::Elements<IndexType, Rank, intent>& positions) {
  static_assert(detail::Integer<IndexType>, "Trine: positions must be integers");
  const auto all = detail::table(sorted);
  if (Less{}((std::numeric_limits<IndexType>::max)(), all.region.size())) {
    detail::fail(ErrorCode::InvalidArgument,
                 "lower_bound: the positions' type cannot hold the number of sorted elements");
  }
  detail::run_loop(where, "lower_bound", detail::adapt(detail::LowerBound{}, compare), all,
                   detail::input(needles), positions);
}

template <class Sorted, detail::Data Needles, class IndexType, int Rank, detail::Intent intent>
void lower_bound(Where where, Sorted&& sorted, Needles&& needles,
                 const detail::Elements<IndexType, Rank, intent>& positions) {
  trine::lower_bound(where, Less{}, sorted, needles, positions);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
