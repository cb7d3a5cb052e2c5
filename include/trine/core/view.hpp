#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>

namespace trine {

template <class T, int Rank>
class View;

namespace detail {

struct ViewAccess;

// What was wrong with the shapes that a View was made from. It is an error to use it as data.
enum class ViewFlaw : Index { Absent, LostAxis, OutsideParent, TooLarge };

// lanes/gather.hpp defines these.
template <class T>
inline constexpr bool is_lane_index = false;
template <class T, int Rank, class... Indices>
TRINE_HD TRINE_INLINE auto gather_from(const View<T, Rank>& view, const Indices&... indices);

}  // namespace detail

// Row-major elements that something else owns. The last axis is contiguous.
template <class T, int Rank = 1>
class View : private detail::DebugGuard {
  static_assert(Rank >= 1 && Rank <= detail::max_rank, "Trine: the rank must be from 1 to 8");

 public:
  using value_type = std::remove_const_t<T>;

  constexpr View() = default;

  // The box of shape `shape` that starts at `data`, inside an array of shape `parent`.
  TRINE_HD constexpr View(T* data, const Shape& shape, const Shape& parent,
                          detail::DebugGuard guard = {})
      : detail::DebugGuard(guard), data_(data) {
    auto flaw = detail::ViewFlaw::Absent;
    std::uint64_t stride = 1;
    double size = sizeof(T);
    TRINE_EACH_AXIS
    for (int axis = Rank - 1; axis >= 0; --axis) {
      extents_[axis] = shape.extent(axis);
      strides_[axis] = static_cast<Index>(stride);
      if (axis == 0) break;
      stride *= static_cast<std::uint64_t>(parent.extent(axis));
      size *= static_cast<double>(parent.extent(axis));
      if (shape.extent(axis) > parent.extent(axis)) flaw = detail::ViewFlaw::OutsideParent;
    }
    if (size * static_cast<double>(shape.extent(0)) >= 0x1p62) flaw = detail::ViewFlaw::TooLarge;
    TRINE_EACH_AXIS
    for (int axis = Rank; axis < detail::max_rank; ++axis) {
      if (shape.extent(axis) != 1 || parent.extent(axis) != 1) flaw = detail::ViewFlaw::LostAxis;
    }
    strides_[Rank - 1] = static_cast<Index>(flaw);
  }

  TRINE_HD constexpr View(T* data, const Shape& shape) : View(data, shape, shape) {}

  template <std::same_as<const T> Const>
    requires(!std::is_const_v<T>)
  TRINE_HD constexpr operator View<Const, Rank>() const {
    return {data_, extents_, strides_, guard(), flaw()};
  }

  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  TRINE_HD TRINE_INLINE T& operator()(Indices... indices) const {
    const Index at[] = {static_cast<Index>(indices)...};
    Index offset = 0;
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) {
      if (detail::checked_build && !guard().admits(at[axis], extents_[axis]))
        return detail::stray<T>();
      offset += at[axis] * stride(axis);
    }
    return data_[offset];
  }

  // The element at a row-major position.
  template <std::integral Position>
  TRINE_HD TRINE_INLINE T& operator[](Position position) const {
    const auto i = static_cast<Index>(position);
    // The constants come first, so that a build at -O0 drops the calls.
    if (detail::checked_build && !guard().admits(i, size())) return detail::stray<T>();
    if (Rank == 1 || contiguous()) return data_[i];
    Index rest = i;
    Index offset = 0;
    TRINE_EACH_AXIS
    for (int axis = Rank - 1; axis > 0; --axis) {
      offset += rest % extents_[axis] * stride(axis);
      rest /= extents_[axis];
    }
    return data_[offset + rest * stride(0)];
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
  [[nodiscard]] TRINE_HD constexpr Index size() const {
    Index product = 1;
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) product *= extents_[axis];
    return product;
  }

  [[nodiscard]] TRINE_HD constexpr Shape shape() const {
    Shape result;
    result.rank = Rank;
    for (int axis = 0; axis < Rank; ++axis) result.extents[axis] = extents_[axis];
    return result;
  }

  // The distance in elements between neighbours along an axis.
  [[nodiscard]] TRINE_HD constexpr Index stride(int axis) const {
    return axis + 1 < Rank ? strides_[axis] : 1;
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

  // The last stride is not read.
  TRINE_HD TRINE_INLINE constexpr View(T* data, const Index* extents, const Index* strides,
                                       const detail::DebugGuard& guard, detail::ViewFlaw flaw)
      : detail::DebugGuard(guard), data_(data) {
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) {
      extents_[axis] = extents[axis];
      strides_[axis] = axis + 1 < Rank ? strides[axis] : static_cast<Index>(flaw);
    }
  }

  [[nodiscard]] TRINE_HD constexpr detail::ViewFlaw flaw() const {
    return static_cast<detail::ViewFlaw>(strides_[Rank - 1]);
  }

  [[nodiscard]] TRINE_HD constexpr const detail::DebugGuard& guard() const { return *this; }

  [[nodiscard]] TRINE_HD TRINE_INLINE constexpr bool contiguous() const {
    bool result = true;
    TRINE_EACH_AXIS
    for (int axis = 1; axis < Rank; ++axis)
      result = result && stride(axis - 1) == stride(axis) * extents_[axis];
    return result;
  }

  T* data_ = nullptr;
  Index extents_[Rank] = {};
  Index strides_[Rank] = {};  // the last is known to be 1, so the flaw has its place
};

}  // namespace trine
