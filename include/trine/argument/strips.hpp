// An argument kind for reduce_axis: up to `strip_size` neighbours along one axis of dense data.
#pragma once

#include <trine/argument/argument.hpp>

namespace trine::detail {

inline constexpr int strip_size = 16;

template <class T>
struct Strip {
  const T* data;
  Index stride;
  int count;
};

template <class T>
struct StripCursor : CursorBase {
  static constexpr AccessPattern pattern{
      .streams = any_streams, .merges = false, .reorders = false};
  using Item = Strip<T>;

  const T* data;
  Index length;        // of the axis
  Index stride;        // along the axis
  Index plane_strips;  // how far along the axis a step on the call's axis 0 goes
  Index plane_stride;  // or else how far across it

  // Has no branch, which would keep the loop from being vectorised.
  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    const Index first = (position.at[0] * plane_strips + position.at[1]) * strip_size;
    return {data + position.at[0] * plane_stride + first * stride + position.at[2], stride,
            static_cast<int>(lesser(length - first, Index{strip_size}))};
  }

  template <int K>
  TRINE_HD TRINE_INLINE const Item& give(Item& item) const {
    return item;
  }
};

// The region has rank 3. The axis is 1, or else 0 with an extent of 1 on axis 1.
template <class T>
struct Strips : ArgumentBase {
  using Element = T;
  static constexpr int rank = 3;
  static constexpr int access_count = 1;

  Region region;
  int axis;

  // Has one element for each strip.
  [[nodiscard]] Shape shape() const {
    Shape result = region.shape();
    result.extents[axis] = divide_up(result.extent(axis), Index{strip_size});
    return result;
  }

  void declare(Declaration& declaration) const {
    declaration.shape(shape(), region.storage);
    declaration.access(region, Intent::Read, axis == 0 ? Reach::Mapped : Reach::Own).rows_for =
        [](const Access& /*access*/, const Access* /*guide*/, Range piece) {
          return Range{piece.first * strip_size, piece.last * strip_size};
        };
  }

  StripCursor<T> bind(Binder& binder) const {
    const Index length = region.extent(axis);
    const Index stride = region.extent(2);
    return {{}, binder.next().data<const T>(), length, stride, 1 - axis, axis * length * stride};
  }
};

}  // namespace trine::detail
