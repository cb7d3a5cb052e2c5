#pragma once

#include <concepts>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>

namespace trine {

template <class T, int Rank>
class View;

namespace detail {

struct ViewAccess;

// lanes/gather.hpp defines these.
template <class T>
inline constexpr bool is_lane_index = false;
template <class T, int Rank, class... Indices>
TRINE_HD TRINE_INLINE auto gather_from(const View<T, Rank>& view, const Indices&... indices);

}  // namespace detail

// Row-major elements that something else owns. The last axis is contiguous.
template <class T, int Rank = 1>
class View : private detail::DebugGuard {
  static_assert(Rank >= 1 && Rank <= detail::max_rank, "Trine: the rank must be 1, 2 or 3");

 public:
  using value_type = std::remove_const_t<T>;

  constexpr View() = default;

  // The box of shape `shape` that starts at `data`, inside an array of shape `parent`.
  TRINE_HD constexpr View(T* data, const Shape& shape, const Shape& parent,
                          detail::DebugGuard guard = {})
      : detail::DebugGuard(guard), data_(data) {
    for (int axis = 0; axis < Rank; ++axis) extents_[axis] = shape.extent(axis);
    for (int axis = 1; axis < Rank; ++axis) pitches_[axis - 1] = parent.extent(axis);
    for (int axis = Rank; axis < detail::max_rank; ++axis) {
      if (shape.extent(axis) != 1 || parent.extent(axis) != 1) pitches_[Rank - 1] = lost_axis;
    }
  }

  TRINE_HD constexpr View(T* data, const Shape& shape) : View(data, shape, shape) {}

  template <std::same_as<const T> Const>
    requires(!std::is_const_v<T>)
  TRINE_HD constexpr operator View<Const, Rank>() const {
    View<Const, Rank> result{data_, shape(), parent(), guard()};
    result.pitches_[Rank - 1] = pitches_[Rank - 1];
    return result;
  }

  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  TRINE_HD TRINE_INLINE T& operator()(Indices... indices) const {
    const Index at[] = {static_cast<Index>(indices)...};
    Index offset = 0;
    TRINE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      if (!guard().admits(at[axis], extents_[axis])) return detail::stray<T>();
      offset = axis == 0 ? at[0] : offset * pitches_[axis - 1] + at[axis];
    }
    return data_[offset];
  }

  // The element at a row-major position.
  template <std::integral Position>
  TRINE_HD TRINE_INLINE T& operator[](Position position) const {
    const auto i = static_cast<Index>(position);
    if (!guard().admits(i, size())) return detail::stray<T>();
    if constexpr (Rank == 2) {
      if (!contiguous()) return (*this)(i / extents_[1], i % extents_[1]);
    } else if constexpr (Rank == 3) {
      if (!contiguous()) {
        const Index line = i / extents_[2];
        return (*this)(line / extents_[1], line % extents_[1], i % extents_[2]);
      }
    }
    return data_[i];
  }

  // With lanes for an index, these two read an element for each lane.
  template <class... Indices>
    requires(sizeof...(Indices) == Rank && (... || detail::is_lane_index<Indices>))
  TRINE_HD TRINE_INLINE auto operator()(const Indices&... indices) const {
    return detail::gather_from(*this, indices...);
  }

  template <class Position>
    requires detail::is_lane_index<Position>
  TRINE_HD TRINE_INLINE auto operator[](const Position& position) const {
    return detail::gather_from(*this, position);
  }

  [[nodiscard]] TRINE_HD constexpr T* data() const { return data_; }
  [[nodiscard]] TRINE_HD constexpr Index extent(int axis) const { return extents_[axis]; }
  [[nodiscard]] TRINE_HD constexpr Index size() const { return shape().size(); }

  [[nodiscard]] TRINE_HD constexpr Shape shape() const {
    Shape result;
    result.rank = Rank;
    for (int axis = 0; axis < Rank; ++axis) result.extents[axis] = extents_[axis];
    return result;
  }

  // The distance in elements between neighbours along an axis.
  [[nodiscard]] TRINE_HD constexpr Index stride(int axis) const {
    Index result = 1;
    for (int inner = axis + 1; inner < Rank; ++inner) result *= pitches_[inner - 1];
    return result;
  }

  [[nodiscard]] TRINE_HD constexpr T* begin() const
    requires(Rank == 1)
  {
    return data_;
  }
  [[nodiscard]] TRINE_HD constexpr T* end() const
    requires(Rank == 1)
  {
    return data_ + extents_[0];
  }

 private:
  template <class, int>
  friend class View;
  friend struct detail::ViewAccess;

  static constexpr Index lost_axis = -1;

  // Whether it was made from shapes with no more axes than it has.
  [[nodiscard]] constexpr bool has_all_axes() const { return pitches_[Rank - 1] != lost_axis; }

  [[nodiscard]] TRINE_HD constexpr const detail::DebugGuard& guard() const { return *this; }

  [[nodiscard]] TRINE_HD constexpr Shape parent() const {
    Shape result = shape();
    for (int axis = 1; axis < Rank; ++axis) result.extents[axis] = pitches_[axis - 1];
    return result;
  }

  [[nodiscard]] TRINE_HD constexpr bool contiguous() const { return parent().size() == size(); }

  T* data_ = nullptr;
  Index extents_[Rank] = {};
  Index pitches_[Rank] = {};  // the parent's extents after the first, and then 0 or lost_axis
};

}  // namespace trine
