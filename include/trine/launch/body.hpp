// A routine joined to its cursors, and the positions that it runs over. Both backends use these.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/argument.hpp>
#include <trine/core/cpu_target.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/data/part.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

// The positions of one piece, numbered in row-major order over the whole call.
template <int Rank>
struct Domain {
  Index extents[Rank];  // all on the last axis if `flat`
  Range positions;
  Box interior;
  bool flat;
  bool prefetches = false;  // set by a CPU loop whose data outgrows the caches

  [[nodiscard]] TRINE_HD TRINE_INLINE Position locate(Index position) const {
    Position result;
    result.at[Rank - 1] = position;
    carry(result);
    return result;
  }

  // Moves a position that has run past the end of its line onto a later line.
  TRINE_HD TRINE_INLINE void carry(Position& position) const {
    TRINE_UNROLL
    for (int axis = Rank - 1; axis > 0; --axis) {
      if (position.at[axis] < extents[axis]) return;
      const Index lines = position.at[axis] / extents[axis];
      position.at[axis] -= lines * extents[axis];
      position.at[axis - 1] += lines;
    }
  }

  // Looks at the first `axes` axes.
  [[nodiscard]] TRINE_HD TRINE_INLINE bool is_interior(const Position& position,
                                                       int axes = Rank) const {
    bool inside = true;
    TRINE_UNROLL
    for (int axis = 0; axis < axes; ++axis) {
      inside = inside && interior.axes[axis].contains(position.at[axis]);
    }
    return inside;
  }
};

// Gives `Result` for each position; void discards what the routine returns.
template <class Result, class Routine, class Cursors, int Rank, TargetSet Targets = TargetSet::All>
struct Body {
  using Value = Result;
  using Item = typename Cursors::Item;
  static constexpr int rank = Rank;
  static constexpr TargetSet targets = Targets;
  static constexpr bool flattens = Cursors::pattern.flattens;
  static constexpr bool independent = Cursors::pattern.independent;
  static constexpr bool has_edges = EdgeCursor<Cursors>;

  Routine routine;
  Cursors cursors;
  Domain<Rank> domain;

  TRINE_HD TRINE_INLINE Result call(Item& item) const {
    if constexpr (CheckingCursor<Cursors>) {
      if (!cursors.admits(item)) return zero_bytes<Result>();
    }
    if constexpr (std::is_void_v<Result>) {
      cursors.apply(routine, item);
    } else {
      return detail::convert<Result>(cursors.apply(routine, item));
    }
  }

  TRINE_HD TRINE_INLINE Result operator()(const Position& position) const {
    Item item = cursors.load(position);
    if constexpr (std::is_void_v<Result>) {
      call(item);
      cursors.store(position, item);
    } else {
      const Result result = call(item);
      cursors.store(position, item);
      return result;
    }
  }
};

// The row-major positions of some rows of a shape.
inline Range positions_of(const Shape& shape, Range rows) {
  const Index row = shape.extent(1) * shape.extent(2);
  return {rows.first * row, rows.last * row};
}

// A domain that is not yet fitted to any cursors. It gives every member a value, or g++ would first
// clear the whole body with a slow `rep stos`.
template <int Rank>
TRINE_INLINE Domain<Rank> plain_domain(const Shape& shape, Range rows) {
  Domain<Rank> domain{{},
                      positions_of(shape, rows),
                      {{{0, shape.extent(0)}, {0, shape.extent(1)}, {0, shape.extent(2)}}},
                      Rank == 1};
  for (int axis = 0; axis < Rank; ++axis) domain.extents[axis] = shape.extent(axis);
  return domain;
}

template <int Rank, class Cursors>
TRINE_INLINE void fit_domain(Domain<Rank>& domain, const Cursors& cursors) {
  if constexpr (EdgeCursor<Cursors>) cursors.narrow(domain.interior);
  if (!Cursors::pattern.flattens || !cursors.contiguous()) return;
  domain.flat = true;
  for (int axis = 0; axis + 1 < Rank; ++axis)
    domain.extents[Rank - 1] *= std::exchange(domain.extents[axis], 1);
}

}  // namespace trine::detail
