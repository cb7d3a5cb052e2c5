// An argument kind for verbs' own use: the row-major position within the call.
#pragma once

#include <trine/argument/argument.hpp>

namespace trine::detail {

template <int Rank>
struct RowMajorCursor : CursorBase {
  using Item = Index;

  Index first;
  Shape shape;

  [[nodiscard]] TRINE_HD TRINE_INLINE Index load(const Position& position) const {
    Index result = position.at[0];
    if constexpr (Rank > 1) result = result * shape.extent(1) + position.at[1];
    if constexpr (Rank > 2) result = result * shape.extent(2) + position.at[2];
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
  RowMajorCursor<Rank> bind(Binder& binder) const { return {{}, first, binder.call_shape()}; }
};

}  // namespace trine::detail
