// What around(...) gives under in_lanes: a window on the neighbours of each lane's element.
#pragma once

#include <concepts>
#include <cstdlib>
#include <cstring>
#include <memory>

#include <trine/argument/around.hpp>
#include <trine/argument/lanes.hpp>

namespace trine {
namespace detail {

// Of the last axis that has one set, or null.
template <class T, int Rank>
const T* last_constant(const Neighbourhood<T, Rank>& source, const bool (&constant)[Rank]) {
  for (int axis = Rank - 1; axis >= 0; --axis) {
    if (constant[axis]) return source.constants.values + axis;
  }
  return nullptr;
}

// Reads `count` neighbours along a line. Those that lie inside it are copied together.
template <class T, int Rank>
void read_along_line(const Neighbourhood<T, Rank>& source, const Position<Rank>& centre,
                     const Index (&offsets)[Rank], Index count, T* values) {
  constexpr int last = Rank - 1;
  const Index start = source.origin[last] + centre.at[last] + offsets[last];
  for (Index k = 0; k < count;) {
    Index at[Rank];
    for (int axis = 0; axis < last; ++axis)
      at[axis] = source.origin[axis] + centre.at[axis] + offsets[axis];
    at[last] = start + k;
    const Index inside =
        at[last] < 0 ? 0 : detail::lesser(count - k, source.extents[last] - at[last]);
    const Index size = greater(inside, Index{1});
    Position<Rank> position = centre;
    position.inner_column = inside > 0;
    bool outside[Rank] = {};
    const T* found = source.address_near_edge(at, offsets, position, outside);
    if (const T* constant = detail::last_constant(source, outside)) {
      for (Index i = 0; i < size; ++i) values[k + i] = *constant;
    } else if (size == 1) {
      values[k] = *found;
    } else {
      std::memcpy(static_cast<void*>(values + k), found,
                  static_cast<std::size_t>(size) * sizeof(T));
    }
    k += size;
  }
}

// Where the lanes' neighbours at these offsets lie side by side: in the data, or else in `room`.
template <class T, int Rank, int N>
TRINE_NOINLINE const T* find_near_edge(const Neighbourhood<T, Rank>& source,
                                       const LaneGroup<Rank>& group, const Index (&offsets)[Rank],
                                       T (&room)[N]) {
  Index at[Rank];
  for (int axis = 0; axis < Rank; ++axis)
    at[axis] = source.origin[axis] + group.first.at[axis] + offsets[axis];
  if (group.straight && at[Rank - 1] >= 0 && at[Rank - 1] + N <= source.extents[Rank - 1]) {
    Position<Rank> centre = group.first;
    centre.inner_column = true;
    bool outside[Rank] = {};
    const T* found = source.address_near_edge(at, offsets, centre, outside);
    if (detail::last_constant(source, outside) == nullptr) return found;
  }
  group.for_each_line([&](const Position<Rank>& first, int lane, int count) {
    detail::read_along_line(source, first, offsets, count, room + lane);
  });
  group.fill_spare_lanes(room);
  return room;
}

template <class T, int Rank, int N>
class LaneWindow {
 public:
  using value_type = lanes::Widened<T, N>;

  TRINE_HD TRINE_INLINE LaneWindow(const WindowCursor<T, Rank>& cursor,
                                   const LaneGroup<Rank>& group)
      : cursor_(std::addressof(cursor)),
        group_(std::addressof(group)),
        interior_(group.first.interior) {
    const Neighbourhood<T, Rank>& source = cursor.source;
    Index at[Rank];
    for (int axis = 0; axis < Rank; ++axis) {
      at[axis] = source.origin[axis] + group.first.at[axis];
      strides_[axis] = axis + 1 < Rank ? source.strides[axis] : 1;
    }
    centre_ = source.address(source.data, at);
  }

  TRINE_ONE_SIDED
  template <std::integral... Offsets>
    requires(sizeof...(Offsets) == Rank)
  TRINE_HD TRINE_INLINE value_type operator()(Offsets... given) const {
    if constexpr (checked_build) return read_each(Lanes<Index, N>(given)...);
    Uninitialised<T, N> room;
    const T* found = nullptr;
    if (interior_) [[likely]] {
      Index distance = 0;
      int axis = 0;
      (void(distance += strides_[axis++] * static_cast<Index>(given)), ...);
      found = centre_ + distance;
    } else {
      const Index offsets[] = {static_cast<Index>(given)...};
      found = detail::find_near_edge(cursor_->source, *group_, offsets, room.values);
    }
    return lanes::load<N>(found);
  }

  // Each lane at offsets of its own.
  TRINE_ONE_SIDED
  template <class... Offsets>
    requires(sizeof...(Offsets) == Rank && lanes::HasLanes<Offsets...>)
  TRINE_HD TRINE_INLINE value_type operator()(const Offsets&... given) const {
    return read_each(Lanes<Index, N>(given)...);
  }

  [[nodiscard]] TRINE_HD Index radius(int axis) const { return cursor_->source.radius[axis]; }

 private:
  template <class... Offsets>
  TRINE_NOINLINE value_type read_each(const Offsets&... offsets) const {
    T room[N]{};
    const auto read = [&](const auto&... spread) {
      group_->for_each([&](const Position<Rank>& position, int lane) {
        room[lane] = cursor_->load(position)(spread[lane]...);
      });
    };
    read(lanes::spread(offsets)...);
    group_->fill_spare_lanes(room);
    return lanes::load<N>(room);
  }

  const WindowCursor<T, Rank>* cursor_;
  const LaneGroup<Rank>* group_;
  bool interior_;
  const T* centre_;
  Index strides_[Rank];
};

}  // namespace detail

template <detail::lanes::HasLanes F, int Rank>
class Window<F, Rank>
    : public detail::LaneWindow<detail::lanes::Scalar<F>, Rank, detail::lanes::count_of<F>> {
 public:
  using Window::LaneWindow::LaneWindow;
};

template <class T, int OwnRank, int N, int Rank>
  requires detail::LaneElement<T, N>
struct detail::LaneForm<detail::WindowCursor<T, OwnRank>, N, Rank> {
  using Item = Window<lanes::Widened<T, N>, OwnRank>;

  TRINE_INLINE static Item load(const WindowCursor<T, OwnRank>& cursor,
                                const LaneGroup<Rank>& group) {
    if constexpr (OwnRank == Rank) {
      return {cursor, group};
    } else {
      std::abort();  // the shapes differ, so the call has been refused
    }
  }

  template <int K>
  TRINE_INLINE static Item& give(const WindowCursor<T, OwnRank>& /*cursor*/, Item& item) {
    return item;
  }
};

}  // namespace trine
