// A routine joined to its cursors, and the positions that it runs over. Both backends use these.
#pragma once

#include <cstddef>
#include <cstdint>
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
  Box<Rank> interior;
  bool flat;
  bool prefetches;  // set by a CPU loop whose data outgrows the caches
  // These are the Survey's.
  bool unit_strides;
  bool crosses;
  bool outputs_agree;
  int line_axis;

  // Whether a position is an offset into any of the data.
  [[nodiscard]] TRINE_INLINE bool is_dense() const { return (Rank == 1 || flat) && unit_strides; }

  [[nodiscard]] TRINE_HD TRINE_INLINE Position<Rank> locate(Index position) const {
    Position<Rank> result;
    result.at[Rank - 1] = position;
    carry(result);
    return result;
  }

  // The column before which a position's line ends. A merged line holds interior positions alone,
  // or one index of its first axis.
  [[nodiscard]] TRINE_INLINE Index line_end(const Position<Rank>& position) const {
    Index end = extents[Rank - 1];
    Index step = end;
    TRINE_EACH_AXIS
    for (int axis = Rank - 2; axis >= 0; --axis) {
      const Range inner = interior.axes[axis];
      if (axis < line_axis || !inner.contains(position.at[axis])) break;
      end += (inner.last - 1 - position.at[axis]) * step;
      step *= extents[axis];
    }
    return end;
  }

  // Moves a position that has run past the end of its line onto a later line.
  TRINE_HD TRINE_INLINE void carry(Position<Rank>& position) const {
    TRINE_EACH_AXIS
    for (int axis = Rank - 1; axis > 0; --axis) {
      if (position.at[axis] < extents[axis]) return;
      const Index lines = position.at[axis] / extents[axis];
      position.at[axis] -= lines * extents[axis];
      position.at[axis - 1] += lines;
    }
  }

  // Looks at the first `axes` axes.
  [[nodiscard]] TRINE_HD TRINE_INLINE bool is_interior(const Position<Rank>& position,
                                                       int axes = Rank) const {
    bool inside = true;
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) {
      inside = inside && (axis >= axes || interior.axes[axis].contains(position.at[axis]));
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
  static constexpr bool independent = Cursors::pattern.independent;
  static constexpr bool has_edges = EdgeCursor<Cursors>;
  static constexpr bool merges = Rank > 1 && Cursors::pattern.merges;
  static constexpr bool flattens = Rank == 1 || (merges && !has_edges);
  static constexpr bool strided = Cursors::pattern.strided;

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

  TRINE_HD TRINE_INLINE Result operator()(const Position<Rank>& position) const {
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
  const Index row = row_size(shape);
  return {rows.first * row, rows.last * row};
}

// A domain that is not yet fitted to any cursors. It gives every member a value, or g++ would first
// clear the whole body with a slow `rep stos`.
template <int Rank>
TRINE_INLINE Domain<Rank> plain_domain(const Shape& shape, Range rows) {
  Domain<Rank> domain{{}, rows, {}, Rank == 1, false, true, false, false, Rank - 1};
  if constexpr (Rank > 1) domain.positions = positions_of(shape, rows);
  for (int axis = 0; axis < Rank; ++axis) {
    domain.extents[axis] = shape.extent(axis);
    domain.interior.axes[axis] = {0, shape.extent(axis)};
  }
  return domain;
}

template <int Rank, class Cursors>
TRINE_INLINE void fit_domain(Domain<Rank>& domain, const Cursors& cursors) {
  constexpr int last = Rank - 1;
  if constexpr (EdgeCursor<Cursors>) cursors.narrow(domain.interior.axes);
  if constexpr (Rank > 1 || Cursors::pattern.strided) {
    Survey survey{domain.extents, Cursors::pattern.merges ? 0 : last};
    cursors.survey(survey);
    domain.unit_strides = survey.unit_strides;
    if constexpr (Cursors::pattern.has_many_outputs()) domain.outputs_agree = survey.outputs_agree;
    domain.crosses = survey.crosses && !survey.unit_strides;
    if (survey.line_axis == last) return;
    domain.interior.axes[last].last = INT64_MAX;
    if (EdgeCursor<Cursors> || survey.line_axis > 0) {
      domain.line_axis = survey.line_axis;
      return;
    }
    domain.flat = true;
    for (int axis = 0; axis < last; ++axis)
      domain.extents[last] *= std::exchange(domain.extents[axis], 1);
  }
}

}  // namespace trine::detail
