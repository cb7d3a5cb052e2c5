// A CPU loop whose order is free. It goes in tiles where that suits the data's layout.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/launch/cpu/loop.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/threads.hpp>

namespace trine::detail {

// Runs `count` whole lines of one plane, a few columns of them at a time. A column that is left
// over runs down the lines, since so short a line would fill no vector.
template <class Body>
TRINE_NOINLINE void run_band(const Body& body, const Position<Body::rank>& first, Index count) {
  constexpr int last_axis = Body::rank - 1;
  constexpr Index columns = cpu_tuning::tile_columns;
  const bool prefetches = detail::gains_from_hints(body);
  detail::vectorised<SafeLoops::None, Body::targets>([&] {
    const std::conditional_t<sizeof(Body) <= cpu_tuning::most_copied_bytes, Body, const Body&>
        local = body;
    const Index width = local.domain.extents[last_axis];
    const Index end = first.at[last_axis - 1] + count;
    Index column = 0;
    for (; width - column >= columns; column += columns) {
      for (auto line = first; line.at[last_axis - 1] < end; ++line.at[last_axis - 1]) {
        if (prefetches) detail::prefetch_later_line(local, line, column + columns - 1);
        for (Index k = 0; k < columns; ++k)
          detail::run_element(local, line, column + k, nullptr, 0);
      }
    }
    for (; column < width; ++column) {
      auto line = first;
      do {
        detail::run_element(local, line, column, nullptr, 0);
      } while (++line.at[last_axis - 1] < end);
    }
  });
}

// Data that runs across the lines is reached in tiles, so that its cache lines are used up while
// they are there.
template <class Body>
void sweep_in_tiles(const Body& body, Range positions) {
  constexpr int last_axis = Body::rank - 1;
  const Index width = body.domain.extents[last_axis];
  while (!positions.empty()) {
    const Position<Body::rank> first = body.domain.locate(positions.first);
    const Index lines =
        detail::lesser(detail::lesser(cpu_tuning::tile_lines, positions.size() / width),
                       body.domain.extents[last_axis - 1] - first.at[last_axis - 1]);
    if (first.at[last_axis] == 0 && lines > 0) {
      detail::run_band(body, first, lines);
      positions.first += lines * width;
    } else {
      const Index last =
          detail::lesser(positions.first + width - first.at[last_axis], positions.last);
      detail::sweep(body, {std::exchange(positions.first, last), last});
    }
  }
}

// Moves both ends of a task on to the end of a band. A task of a few lines would use only a part of
// each cache line that runs across them.
template <int Rank>
Range in_whole_bands(const Domain<Rank>& domain, int threads, Range task) {
  const Range all = domain.positions;
  const Index band =
      lesser(domain.extents[Rank - 1] * cpu_tuning::tile_lines,
             divide_up(greater(all.size(), Index{1}), threads * cpu_tuning::least_bands));
  const auto band_end = [&](Index position) {
    return lesser(all.first + divide_up(position - all.first, band) * band, all.last);
  };
  return {band_end(task.first), band_end(task.last)};
}

// Whether some data runs across the lines, or they are too short for a loop each.
template <int Rank>
bool suits_tiles(const Domain<Rank>& domain) {
  const Index width = domain.extents[Rank - 1];
  const bool is_narrow = domain.line_axis == Rank - 1 && width < cpu_tuning::tile_columns;
  return (domain.crosses || is_narrow) &&
         width * domain.extents[Rank - 2] >= cpu_tuning::least_tiled_plane;
}

template <class Body>
void cpu_for_each(const Body& body, int threads) {
  detail::run_ranges(threads, body.domain.positions, [&](Range positions) {
    if constexpr (Body::strided && Body::rank > 1 && !Body::has_edges &&
                  !takes_lanes<decltype(Body::routine)>) {
      if (detail::suits_tiles(body.domain))
        return detail::sweep_in_tiles(body,
                                      detail::in_whole_bands(body.domain, threads, positions));
    }
    detail::sweep(body, positions);
  });
}

}  // namespace trine::detail
