// The one CPU loop, which SingleCpu and ParallelCpu share.
#pragma once

#include <type_traits>

#include <trine/backend/body.hpp>
#include <trine/backend/cpu_target.hpp>
#include <trine/backend/cpu_threads.hpp>

namespace trine::detail {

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

template <bool Interior, class Body>
TRINE_INLINE void run_line(const Body& body, Position line, Range columns,
                           typename Body::Value* values, Index shift) {
  line.interior = Interior;
  const Index last = columns.last;
  if constexpr (Body::independent) {
    TRINE_INDEPENDENT_ITERATIONS
    for (Index j = columns.first; j < last; ++j) run_element(body, line, j, values, shift);
  } else {
    for (Index j = columns.first; j < last; ++j) run_element(body, line, j, values, shift);
  }
}

// Each part of the line checks only the axes on which it is near an edge.
template <bool InnerLine, class Body>
TRINE_INLINE void run_line_with_edges(const Body& body, Position line, Range columns,
                                      typename Body::Value* values, Index shift) {
  line.inner_line = InnerLine;
  Range inner = intersection(columns, body.domain.interior.axes[Body::rank - 1]);
  if (inner.empty()) inner = {columns.last, columns.last};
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
