// The one CPU loop, which SingleCpu and ParallelCpu share. Its innermost loops are written with
// `do`, for the sake of SafeLoops::DoWhile.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/core/cpu_target.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/launch/body.hpp>
#include <trine/launch/cpu/direct.hpp>
#include <trine/launch/cpu/lanes.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/threads.hpp>

namespace trine::detail {

// A line runs along the last axis. What the body gives for a column, if anything, goes to
// values[shift + column].
template <class Body>
TRINE_LOOP_STEP void run_element(const Body& body, const Position<Body::rank>& line, Index column,
                                 typename Body::Value* values, Index shift) {
  Position<Body::rank> position = line;
  position.at[Body::rank - 1] = column;
  if constexpr (std::is_void_v<typename Body::Value>) {
    body(position);
  } else {
    values[shift + column] = body(position);
  }
}

// To vectorise a loop, the compiler checks at run time that no store reaches another access. Where
// it would give up, results go to local strips, which nothing can alias, and are stored from there.
// A pragma that waives the checks would let the lanes share a routine's local arrays.
template <class Body>
struct StripPlan {
  using Cursors = decltype(Body::cursors);
  static constexpr bool gives_value = !std::is_void_v<typename Body::Value>;
  using Value = std::conditional_t<gives_value, typename Body::Value, char>;

  static constexpr int written = Cursors::pattern.written_streams + (gives_value ? 1 : 0);
  static constexpr int alias_checks =
      written * (Cursors::pattern.streams - Cursors::pattern.written_streams) +
      written * (written - 1) / 2;
  // The hardware's prefetcher falls behind on many streams, among gathers, and at a line's end.
  static constexpr bool prefetches =
      Body::has_edges || Cursors::pattern.streams > cpu_tuning::most_followed_streams;
  static constexpr int length = cpu_tuning::strip_length(prefetches);
  using Held = typename Cursors::template Held<length>;

  // Such a routine most likely gathers by each member, and without strips it stays scalar.
  static constexpr bool is_faster_scalar =
      cpu_tuning::vectors_slow_struct_gathers && !Body::has_edges &&
      Cursors::pattern.reads_integer_structs && Cursors::pattern.streams >= any_streams;

  // A loop that may throw at any element is never vectorised.
  static constexpr bool can_vectorise = Body::independent && !CheckingCursor<Cursors>;

  static constexpr bool needs_strips =
      can_vectorise && !is_faster_scalar && alias_checks > cpu_tuning::most_alias_checks &&
      sizeof(Held) + length * sizeof(Value) <= cpu_tuning::most_stack_bytes;
};

template <class Body>
TRINE_LOOP_STEP void run_strip(const Body& body, Position<Body::rank> position, Index count,
                               typename Body::Value* values, Index offset) {
  using Plan = StripPlan<Body>;
  const Position<Body::rank> first = position;
  typename Plan::Held held;
  Buffered<typename Plan::Value, Plan::length> given;
  Index slot = 0;
  TRINE_SHORT_LOOP {
    position.at[Body::rank - 1] = first.at[Body::rank - 1] + slot;
    {  // g++ does not vectorise a loop in which a large item outlives the test
      typename Body::Item item = body.cursors.load(position);
      if constexpr (Plan::gives_value) {
        given[slot] = body.call(item);
      } else {
        body.call(item);
      }
      body.cursors.hold(held, slot, item);
    }
    if (++slot >= count) break;
  }
  body.cursors.release(held, first, count);
  if constexpr (Plan::gives_value) given.copy_to(values + offset, count);
}

// How many elements come before an output starts a cache line. Stores across two lines are slow.
template <class Body>
TRINE_INLINE Index count_before_boundary(const Body& body, const Position<Body::rank>& position) {
  Index count = 0;
  body.cursors.template visit_address<AddressUse::Output>(
      position, [&](const auto* first, Index step) {
        if (step == bytes_of<decltype(*first)>) count = detail::bytes_to_cache_line(first) / step;
      });
  return count;
}

// Runs fewer than 2 * Most elements. A stencil has two such ends on every line, so it spends code
// on a strip for each bit of the count.
template <Index Most, class Body>
TRINE_INLINE void run_short_strip(const Body& body, Position<Body::rank> line, Index count,
                                  typename Body::Value* values, Index shift) {
  Index& j = line.at[Body::rank - 1];
  if constexpr (!Body::has_edges || Body::rank == 1) {
    if (count > 0) detail::run_strip(body, line, count, values, shift + j);
  } else if constexpr (Most > 0) {
    if ((count & Most) != 0) detail::run_strip(body, line, Most, values, shift + j);
    j += count & Most;
    detail::run_short_strip<Most / 2>(body, line, count, values, shift);
  }
}

// A short strip, full ones, and a short one. A constant count lets a full one stay in registers.
template <class Body>
TRINE_INLINE void run_strips(const Body& body, Position<Body::rank> line, Range columns,
                             typename Body::Value* values, Index shift) {
  constexpr Index length = StripPlan<Body>::length;
  const Index last = columns.last;
  Index& j = line.at[Body::rank - 1];
  j = columns.first;
  Index count = last - j >= cpu_tuning::strips_worth_aligning * length
                    ? detail::count_before_boundary(body, line) % length
                    : 0;
  for (; j < last; count = last - j) {
    detail::run_short_strip<length / 2>(body, line, count, values, shift);
    j += count;
    for (; last - j >= length; j += length) {
      if constexpr (StripPlan<Body>::prefetches)
        detail::prefetch_streams(body, line, length, cpu_tuning::strip_prefetch_bytes);
      detail::run_strip(body, line, length, values, shift + j);
    }
  }
}

// A call that prefetches goes in short stretches, with a prefetch before each.
template <class Body>
TRINE_INLINE void run_stretches(const Body& body, Position<Body::rank> line, Range columns,
                                typename Body::Value* values, Index shift) {
  constexpr Index length = cpu_tuning::stretch_length(sizeof(typename Body::Item));
  for (Index j = columns.first; j < columns.last;) {
    Index last = columns.last;
    if (StripPlan<Body>::Cursors::pattern.streams > 0 && body.domain.prefetches) {
      line.at[Body::rank - 1] = j;
      last = lesser(last, j + length);
      detail::prefetch_streams(body, line, last - j, cpu_tuning::prefetch_bytes);
    }
    do {
      detail::run_element(body, line, j, values, shift);
    } while (++j < last);
  }
}

template <bool Interior, class Body>
TRINE_INLINE void run_line(const Body& body, Position<Body::rank> line, Range columns,
                           typename Body::Value* values, Index shift) {
  line.interior = Interior;
  if constexpr (unoptimised_build && !checked_build && Interior &&
                steps_directly<decltype(Body::cursors)>) {
    line.at[Body::rank - 1] = columns.first;
    auto* results = values;
    if constexpr (StripPlan<Body>::gives_value) results += shift + columns.first;
    if (line.unit_strides && !columns.empty() &&
        DirectLine<Body>(body, line).run(columns.size(), results))
      return;
  }
  if constexpr (!StripPlan<Body>::needs_strips || unoptimised_build) {
    detail::run_stretches(body, line, columns, values, shift);
  } else if constexpr (Interior) {
    // clang leaves a body in memory once edges use it, and reloads it after every store.
    constexpr bool copies =
        TRINE_CLANG && Body::has_edges && sizeof(Body) <= cpu_tuning::most_copied_bytes;
    const std::conditional_t<copies, Body, const Body&> own = body;
    detail::run_strips(own, line, columns, values, shift);
  } else {
    // Few lines lie on an edge, so they get one copy of the routine.
    constexpr Index length = StripPlan<Body>::length;
    Index& j = line.at[Body::rank - 1];
    for (j = columns.first; j < columns.last; j += length)
      detail::run_strip(body, line, lesser(length, columns.last - j), values, shift + j);
  }
}

// Each part of the line checks only the axes on which it is near an edge.
template <bool InnerLine, class Body>
TRINE_INLINE void run_line_with_edges(const Body& body, Position<Body::rank> line, Range columns,
                                      typename Body::Value* values, Index shift) {
  line.inner_axes = InnerLine ? Body::rank - 1 : 0;
  Range inner = detail::intersection(columns, body.domain.interior.axes[Body::rank - 1]);
  if (inner.empty()) inner = {columns.last, columns.last};
  Position<Body::rank> middle = line;
  middle.inner_column = true;
  // One loop over both ends, so that their code is compiled once.
  for (Index j = columns.first; j < columns.last; ++j) {
    if (j == inner.first) {
      detail::run_line<InnerLine>(body, middle, inner, values, shift);
      j = inner.last;
      if (j == columns.last) return;
    }
    detail::run_element(body, line, j, values, shift);
  }
}

// Moves from the column at which a line has ended to the start of the next line.
template <class Body>
TRINE_INLINE void start_next_line(const Body& body, Position<Body::rank>& line, Index end) {
  constexpr int last_axis = Body::rank - 1;
  if (Body::merges && body.domain.line_axis < last_axis) {
    line.at[last_axis] = end;
    body.domain.carry(line);
    return;
  }
  line.at[last_axis] = 0;
  TRINE_EACH_AXIS
  for (int axis = last_axis - 1; axis >= 0; --axis) {
    if (++line.at[axis] < body.domain.extents[axis] || axis == 0) return;
    line.at[axis] = 0;
  }
}

template <bool UnitStrides, class Body>
TRINE_INLINE void run_lines(const Body& body, Range positions, typename Body::Value* values) {
  constexpr int last_axis = Body::rank - 1;
  Position<Body::rank> line = body.domain.locate(positions.first);
  line.unit_strides = UnitStrides;
  for (Index done = 0; done < positions.size();) {
    const Index first = line.at[last_axis];
    const Index width = Body::merges ? body.domain.line_end(line) : body.domain.extents[last_axis];
    const Range columns{first, lesser(width, first + positions.size() - done)};
    if constexpr (!Body::has_edges) {
      detail::run_line<true>(body, line, columns, values, done - first);
    } else if (body.domain.is_interior(line, last_axis)) {
      detail::run_line_with_edges<true>(body, line, columns, values, done - first);
    } else if constexpr (Body::rank > 1) {
      detail::run_line_with_edges<false>(body, line, columns, values, done - first);
    }
    if constexpr (Body::rank == 1) {
      return;
    } else {
      done += columns.size();
      detail::start_next_line(body, line, columns.last);
    }
  }
}

template <class Body>
TRINE_INLINE void run_positions(const Body& body, Range positions, typename Body::Value* values) {
  if (!Body::strided || body.domain.unit_strides) {
    detail::run_lines<true>(body, positions, values);
  } else if constexpr (Body::strided) {
    detail::run_lines<false>(body, positions, values);
  }
}

// Runs the body on these positions, in order, on this thread. A body that gives a value leaves
// it in values[position - positions.first].
template <class Body>
TRINE_NOINLINE void sweep(const Body& body, Range positions,
                          typename Body::Value* values = nullptr) {
  constexpr bool stores_compounds =
      StripPlan<Body>::Cursors::pattern.stores_compounds || is_compound<typename Body::Value>;
  [[maybe_unused]] const bool prefetches = detail::gains_from_hints(body);
  detail::vectorised<stores_compounds ? SafeLoops::None : SafeLoops::DoWhile, Body::targets>([&] {
    if constexpr (sizeof(Body) <= cpu_tuning::most_copied_bytes) {
      Body local = body;
      local.domain.prefetches = prefetches;
      detail::run_positions(local, positions, values);
    } else {
      detail::run_positions(body, positions, values);
    }
  });
}

template <class Body>
  requires takes_lanes<decltype(Body::routine)>
void sweep(const Body& body, Range positions, typename Body::Value* values = nullptr) {
  detail::sweep_lanes(body, positions, values);
}

}  // namespace trine::detail
