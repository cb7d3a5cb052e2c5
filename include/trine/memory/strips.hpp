// An argument kind for reduce_axis: up to `strip_size` neighbours along one axis of dense data.
#pragma once

#include <trine/memory/argument.hpp>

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
  static constexpr bool flattens = false;
  using Item = Strip<T>;

  const T* data;
  Shape shape;
  int axis;

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const Position& position) const {
    const Index plane = position.at[0] * (axis == 0 ? strip_size : 1);
    const Index line = position.at[1] * strip_size;
    const Index left = axis == 0 ? shape.extent(0) - plane : shape.extent(1) - line;
    return {data + (plane * shape.extent(1) + line) * shape.extent(2) + position.at[2],
            shape.extent(2), static_cast<int>(lesser(left, Index{strip_size}))};
  }

  template <int K>
  TRINE_HD TRINE_INLINE const Item& give(Item& item) const {
    return item;
  }
};

// The region has rank 3. The axis is 1, or else 0 with an extent of 1 on axis 1.
template <class T>
struct Strips : ArgumentBase {
  static constexpr int rank = 3;
  static constexpr int access_count = 1;

  Region region;
  int axis;

  // Has one element for each strip.
  [[nodiscard]] Shape shape() const {
    Shape result = region.shape;
    result.extents[axis] = divide_up(result.extent(axis), Index{strip_size});
    return result;
  }

  void declare(Declaration& declaration) const {
    declaration.shape(shape(), region.storage);
    declaration.access(region, Intent::Read, axis == 0 ? Reach::Mapped : Reach::Own).rows_for =
        [](const Access& /*access*/, Range piece) {
          return Range{piece.first * strip_size, piece.last * strip_size};
        };
  }

  StripCursor<T> bind(Binder& binder) const {
    return {{}, binder.next().data<const T>(), region.shape, axis};
  }
};

}  // namespace trine::detail
