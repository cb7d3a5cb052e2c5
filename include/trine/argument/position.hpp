// An argument kind for verbs' own use: the row-major position within the call.
#pragma once

#include <trine/argument/argument.hpp>

namespace trine::detail {

template <int Rank>
struct RowMajorCursor : CursorBase {
  static constexpr AccessPattern pattern{.reorders = false};
  using Item = Index;

  Index first;
  Index extents[Rank];

  [[nodiscard]] TRINE_HD TRINE_INLINE Index load(const AnyPosition auto& position) const {
    Index result = position.at[0];
    TRINE_EACH_AXIS
    for (int axis = 1; axis < Rank; ++axis) result = result * extents[axis] + position.at[axis];
    return first + result;
  }

  template <int K>
  TRINE_HD TRINE_INLINE const Index& give(Item& item) const {
    return item;
  }
};

// `Rank` is the call's.
template <int Rank>
struct RowMajorPosition : ArgumentBase {
  Index first = 0;  // what the routine receives for the call's first element

  void declare(Declaration& /*declaration*/) const {}
  RowMajorCursor<Rank> bind(Binder& binder) const {
    RowMajorCursor<Rank> cursor{{}, first, {}};
    for (int axis = 0; axis < Rank; ++axis) cursor.extents[axis] = binder.call_shape().extent(axis);
    return cursor;
  }
};

}  // namespace trine::detail
