// The CPU loop of in_lanes, which calls the routine once for each group of neighbouring elements.
#pragma once

#include <type_traits>
#include <utility>

#include <trine/argument/lanes.hpp>
#include <trine/core/cpu_target.hpp>
#include <trine/core/routine.hpp>
#include <trine/launch/body.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/tuning.hpp>

namespace trine::detail {

template <class Body, int N>
using LanesOfBody = LanePack<decltype(Body::cursors), N, Body::rank>;

// The user's routine, for N lanes. Once g++ has flattened a routine into a function that lacks
// their target, it never inlines the lanes' instructions there.
template <int N, class Routine>
struct OnLanes {
  const Routine& routine;

  TRINE_ONE_SIDED
  template <class... Values>
  TRINE_HD TRINE_INLINE TRINE_FLATTEN auto operator()(Values&... values) const {
    using Target = TargetsFor<SafeLoops::DoWhile>;
    if constexpr (TRINE_GCC == 0) {
      return routine(values...);
    } else if constexpr (N == lanes::avx512_count) {
      return Target::call_avx512(routine, values...);
    } else if constexpr (N == lanes::avx2_count) {
      return Target::call_avx2(routine, values...);
    } else {
      return Target::call_baseline(routine, values...);
    }
  }
};

template <int N, class Routine>
TRINE_INLINE OnLanes<N, Routine> on_lanes(const InLanes<HostRoutine<Routine>>& wrapped) {
  return {wrapped.routine.get()};
}

template <int N, class Rule, class Routine>
TRINE_INLINE auto on_lanes(const Adapted<Rule, Routine>& adapted) {
  return detail::adapt(adapted.rule, detail::on_lanes<N>(adapted.routine));
}

// Runs one group. What the body gives, if anything, goes to `values`, after the `done` first.
template <int N, class Body>
TRINE_INLINE void run_lane_group(const Body& body, const LaneGroup<Body::rank>& group,
                                 [[maybe_unused]] typename Body::Value* values,
                                 [[maybe_unused]] Index done) {
  using Form = LanesOfBody<Body, N>;
  using T = typename Body::Value;
  constexpr lanes::Sequence<Form::Pack::arity> each;
  const auto routine = detail::on_lanes<N>(body.routine);
  typename Form::Item item = Form::load(body.cursors, group);
  if constexpr (std::is_void_v<T>) {
    Form::apply(body.cursors, routine, item, each);
  } else {
    const auto given = lanes::widen<T, N>(Form::apply(body.cursors, routine, item, each));
    Uninitialised<T, N> room;
    lanes::store(given, group.count == N ? values + done : room.values);
    if (group.count < N) [[unlikely]]
      __builtin_memcpy(static_cast<void*>(values + done), room.values,
                       sizeof(T) * static_cast<unsigned>(group.count));
  }
  Form::store(body.cursors, group, item);
}

// Runs the full groups from `position` on in which no window reaches an edge, up to `limit`
// elements. Returns how many elements those were.
template <int N, class Body>
TRINE_INLINE Index run_interior_groups(const Body& body, const Position<Body::rank>& position,
                                       Index limit, typename Body::Value* values, Index done) {
  constexpr int last = Body::rank - 1;
  if (!body.domain.is_interior(position)) return 0;
  const Index end =
      detail::lesser(body.domain.interior.axes[last].last, body.domain.line_end(position));
  const Index size = detail::lesser(end - position.at[last], limit) / N * N;
  for (Index k = 0; k < size; k += N) {
    // Member by member: clang 14 would copy a whole Position through memory, and stall.
    LaneGroup<Body::rank> group{{}, N, true, body.domain.extents};
    for (int axis = 0; axis < last; ++axis) group.first.at[axis] = position.at[axis];
    group.first.at[last] = position.at[last] + k;
    group.first.interior = true;
    detail::prefetch_streams(body, group.first, N, cpu_tuning::strip_prefetch_bytes);
    detail::run_lane_group<N>(body, group, values, done + k);
  }
  return size;
}

// A group has `most` elements at most.
template <int N, class Body>
TRINE_INLINE void run_lanes(const Body& body, Range positions, typename Body::Value* values,
                            Index most) {
  constexpr int last = Body::rank - 1;
  const auto& domain = body.domain;
  // Short lines share their groups, which are then slower to load.
  const bool spans_lines = domain.extents[last] < cpu_tuning::least_own_line(N);
  Position<Body::rank> position = domain.locate(positions.first);
  for (Index done = 0; done < positions.size();) {
    const Index left = positions.size() - done;
    Index count = 0;
    if constexpr (Body::has_edges) {
      if (most == N) count = detail::run_interior_groups<N>(body, position, left, values, done);
    }
    if (count == 0) {
      const Index on_line = domain.line_end(position) - position.at[last];
      count = lesser(lesser(most, left), spans_lines ? most : on_line);
      const LaneGroup<Body::rank> group{position, static_cast<int>(count),
                                        count == N && on_line >= N, domain.extents};
      detail::run_lane_group<N>(body, group, values, done);
    }
    done += count;
    position.at[last] += count;
    domain.carry(position);
  }
}

template <int N, class Body>
void run_lanes_on_target(const Body& body, Range positions, typename Body::Value* values,
                         Index most) {
  lanes::run_on_target<N>([&] {
    using Local =
        std::conditional_t<sizeof(Body) <= cpu_tuning::most_copied_bytes, const Body, const Body&>;
    Local local = body;
    detail::run_lanes<N>(local, positions, values, most);
  });
}

// As `sweep`. TRINE_COMPARE's run gives each element all the lanes, so it has no neighbours.
template <class Body>
void sweep_lanes([[maybe_unused]] const Body& body, [[maybe_unused]] Range positions,
                 [[maybe_unused]] typename Body::Value* values) {
  if constexpr (!TRINE_DEVICE_PASS && sizeof(Body) > 0) {
    [[maybe_unused]] const CpuTarget target = detail::target_among<Body::targets>();
    const auto most = [](Index count) { return is_reference_run() ? 1 : count; };
    if constexpr (has_target<Body::targets, CpuTarget::Avx512>) {
      constexpr int count = lanes::avx512_count;
      if (target == CpuTarget::Avx512)
        return detail::run_lanes_on_target<count>(body, positions, values, most(count));
    }
    if constexpr (has_target<Body::targets, CpuTarget::Avx2>) {
      constexpr int count = lanes::avx2_count;
      if (target >= CpuTarget::Avx2)
        return detail::run_lanes_on_target<count>(body, positions, values, most(count));
    }
    if constexpr (has_target<Body::targets, CpuTarget::Baseline>) {
      constexpr int count = lanes::baseline_count;
      detail::run_lanes_on_target<count>(body, positions, values, most(count));
    }
  }
}

}  // namespace trine::detail
