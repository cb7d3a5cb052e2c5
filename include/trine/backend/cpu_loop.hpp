// The one CPU loop, which SingleCpu and ParallelCpu share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <trine/backend/body.hpp>
#include <trine/backend/cpu_target.hpp>
#include <trine/backend/cpu_threads.hpp>
#include <trine/core/uninitialised.hpp>

namespace trine::detail {

// Asks for the memory that lies `distance` bytes beyond these values, whether or not there is any.
// What is needed soon goes to the first-level cache, and the rest to the second.
template <bool Soon = true, class T>
TRINE_INLINE void prefetch_after([[maybe_unused]] const T* values, [[maybe_unused]] Index count,
                                 [[maybe_unused]] Index distance = 2048) {
#if defined(__GNUC__)
  const auto first = reinterpret_cast<std::uintptr_t>(values);
  for (Index byte = distance; byte < distance + count * bytes_of<T>; byte += 64) {
    __builtin_prefetch(reinterpret_cast<const void*>(first + static_cast<std::uintptr_t>(byte)), 0,
                       Soon ? 3 : 2);
  }
  // Or g++ finds that a caller has no effect, and drops the call before it would inline it.
  __asm__ volatile("");
#endif
}

// A line runs along the last axis. What the body gives for a column, if anything, goes to
// values[shift + column].
template <class Body>
TRINE_INLINE void run_element(const Body& body, const Position& line, Index column,
                              typename Body::Value* values, Index shift) {
  Position position = line;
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
struct Holding {
  using Cursors = decltype(Body::cursors);
  static constexpr bool gives_value = !std::is_void_v<typename Body::Value>;
  using Value = std::conditional_t<gives_value, typename Body::Value, char>;

  static constexpr int written = Cursors::written_streams + (gives_value ? 1 : 0);
  static constexpr int alias_checks =
      written * (Cursors::streams - Cursors::written_streams) + written * (written - 1) / 2;
  // The hardware's prefetcher falls behind on many streams, or among gathers.
  static constexpr bool prefetch = !Body::has_edges && Cursors::streams > 4;
  static constexpr int length = Body::has_edges || prefetch ? 16 : 32;
  using Held = typename Cursors::template Held<length>;

  static constexpr bool pay = Body::independent && alias_checks > most_alias_checks &&
                              sizeof(Held) + length * sizeof(Value) <= 32768;
};

template <class Body>
TRINE_INLINE void run_strip(const Body& body, Position position, Index count,
                            typename Body::Value* values, Index offset) {
  using Plan = Holding<Body>;
  const Position first = position;
  alignas(greater(alignof(typename Plan::Held), std::size_t{64})) typename Plan::Held held;
  Uninitialised<typename Plan::Value, Plan::length> given;
  for (Index slot = 0; slot < count; ++slot) {
    position.at[Body::rank - 1] = first.at[Body::rank - 1] + slot;
    typename Body::Item item = body.cursors.load(position);
    if constexpr (Plan::gives_value) {
      given.values[slot] = body.call(item);
    } else {
      body.call(item);
    }
    body.cursors.hold(held, slot, item);
  }
  body.cursors.release(held, first, count);
  if constexpr (Plan::gives_value) {
    for (Index slot = 0; slot < count; ++slot) values[offset + slot] = given.values[slot];
  }
}

template <bool Interior, class Body>
TRINE_INLINE void run_line(const Body& body, Position line, Range columns,
                           typename Body::Value* values, Index shift) {
  line.interior = Interior;
  const Index last = columns.last;
  if constexpr (Holding<Body>::pay) {
    // A constant count lets a full strip stay in registers.
    constexpr Index length = Holding<Body>::length;
    Index& j = line.at[Body::rank - 1];
    for (j = columns.first; last - j >= length; j += length) {
      if constexpr (Holding<Body>::prefetch)
        body.cursors.visit_inputs(line, [](const auto* at) { prefetch_after(at, length, 512); });
      run_strip(body, line, length, values, shift + j);
    }
    run_strip(body, line, last - j, values, shift + j);
  } else {
    for (Index j = columns.first; j < last; ++j) run_element(body, line, j, values, shift);
  }
}

// Not a lambda: g++ drops a call that only prefetches, unless it is always inlined.
struct PrefetchHead {
  Index count;

  template <class T>
  TRINE_INLINE void operator()(const T* first) const {
    const Index bytes = lesser(count * bytes_of<T>, Index{2048});
    for (Index at = 0; at < bytes; at += 64) prefetch(reinterpret_cast<const char*>(first) + at);
  }
};

// The lines of a volume are short, and the work at each end leaves the memory idle. So this starts
// loading the head of a later one.
template <class Body>
TRINE_INLINE void prefetch_line(const Body& body, Position line) {
  line.at[1] += 2;
  line.at[2] = 0;
  if (line.at[1] >= body.domain.extents[1]) return;
  body.cursors.visit_leading(line, PrefetchHead{body.domain.extents[2]});
}

// Each part of the line checks only the axes on which it is near an edge.
template <bool InnerLine, class Body>
TRINE_INLINE void run_line_with_edges(const Body& body, Position line, Range columns,
                                      typename Body::Value* values, Index shift) {
  line.inner_line = InnerLine;
  Range inner = intersection(columns, body.domain.interior.axes[Body::rank - 1]);
  if (inner.empty()) inner = {columns.last, columns.last};
  if constexpr (InnerLine && Body::rank == 3) prefetch_line(body, line);
  Position middle = line;
  middle.inner_column = true;
  // One loop over both ends, so that their code is compiled once.
  for (Index j = columns.first; j < columns.last; ++j) {
    if (j == inner.first) {
      run_line<InnerLine>(body, middle, inner, values, shift);
      j = inner.last;
      if (j == columns.last) return;
    }
    run_element(body, line, j, values, shift);
  }
}

template <class Body>
TRINE_INLINE void run_lines(const Body& body, Range positions, typename Body::Value* values) {
  constexpr int last_axis = Body::rank - 1;
  const Index width = body.domain.extents[last_axis];
  Position line = body.domain.locate(positions.first);
  for (Index done = 0; done < positions.size();) {
    const Index first = line.at[last_axis];
    const Range columns{first, lesser(width, first + positions.size() - done)};
    if constexpr (!Body::has_edges) {
      run_line<true>(body, line, columns, values, done - first);
    } else if (body.domain.is_interior(line, last_axis)) {
      run_line_with_edges<true>(body, line, columns, values, done - first);
    } else if constexpr (Body::rank > 1) {
      run_line_with_edges<false>(body, line, columns, values, done - first);
    }
    if constexpr (Body::rank == 1) {
      return;
    } else {
      done += columns.size();
      line.at[last_axis] = 0;
      ++line.at[last_axis - 1];
      if (Body::rank == 3 && line.at[1] == body.domain.extents[1]) line = {{line.at[0] + 1}};
    }
  }
}

// Runs the body on these positions, in order, on this thread. A body that gives a value leaves
// it in values[position - positions.first].
template <class Body>
void sweep(const Body& body, Range positions, typename Body::Value* values = nullptr) {
  vectorised([&] {
    using Local = std::conditional_t<sizeof(Body) <= 4096, const Body, const Body&>;
    Local local = body;
    run_lines(local, positions, values);
  });
}

template <class Body>
void cpu_for_each(const Body& body, int threads) {
  run_ranges(threads, body.domain.positions, [&](Range positions) { sweep(body, positions); });
}

}  // namespace trine::detail
