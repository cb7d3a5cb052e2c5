// The argument kind indices(...): the position within the call.
#pragma once

#include <concepts>

#include <trine/argument/argument.hpp>

namespace trine {
namespace detail {

template <int Rank>
struct IndicesCursor : CursorBase {
  static constexpr int arity = Rank;
  static constexpr AccessPattern pattern{.merges = Rank == 1, .reorders = false};
  using Item = Position<Rank>;

  Index first_row;

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    Item item = detail::with_rank<Rank>(position);
    item.at[0] += first_row;
    return item;
  }

  static Index* column_of(Item& item) { return item.at + (Rank - 1); }

  template <int K>
  TRINE_HD TRINE_INLINE const Index& give(Item& item) const {
    return item.at[K];
  }
};

template <int Rank>
struct Indices : ArgumentBase {
  static constexpr int rank = Rank;

  Shape shape;
  Index first_row = 0;  // what the routine receives for row 0 of the call

  void declare(Declaration& declaration) const { declaration.shape(shape); }
  IndicesCursor<Rank> bind(Binder& /*binder*/) const { return {{}, first_row}; }
};

}  // namespace detail

// The routine receives one Index for each axis, counted from 0.
template <std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
detail::Indices<sizeof...(Extents)> indices(Extents... extents) {
  const Shape shape{extents...};
  detail::check_shape("indices", shape, 1);
  return {{}, shape};
}

}  // namespace trine
