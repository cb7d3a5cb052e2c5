// Turns any argument kind into one for a block routine. Its cursor is loaded once for each block.
//
// A kind that gives the call no shape is the same for every element, and is passed on as it is.
// For any other the routine receives a function of the call's coordinates, which gives a row as a
// View, and anything else as a copy.
#pragma once

#include <concepts>
#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/argument/bundle.hpp>
#include <trine/argument/elements.hpp>
#include <trine/argument/indices.hpp>
#include <trine/core/block_view.hpp>

namespace trine::detail {

// What cursors are loaded with: the block's first element, which is `interior` if all are.
struct BlockPosition : Position<max_block_rank> {
  int extents[max_block_rank] = {1, 1, 1};

  [[nodiscard]] TRINE_HD TRINE_INLINE BlockBounds bounds() const {
    return {{at[0], at[1], at[2]}, {extents[0], extents[1], extents[2]}};
  }
};

template <Cursor C, int Rank>
struct CursorView {
  const C& cursor;
  BlockBounds bounds;
  DebugGuard guard;
  bool interior;

  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  TRINE_HD TRINE_INLINE auto operator()(Indices... indices) const {
    Position<max_block_rank> position{{static_cast<Index>(indices)...}, interior};
    if (!bounds.admits<Rank>(guard, position.at)) {
      position = {{bounds.origin[0], bounds.origin[1], bounds.origin[2]}};
    }
    if constexpr (RowCursor<C>) {
      return cursor.reach(position);
    } else {
      auto item = cursor.load(position);
      return cursor.template give<0>(item);
    }
  }
};

template <int Rank, Cursor C>
TRINE_HD TRINE_INLINE CursorView<C, Rank> block_view(const C& cursor, const Index* /*call*/,
                                                     const BlockPosition& block, DebugGuard guard) {
  return {cursor, block.bounds(), guard, block.interior};
}

// Elements have a type with a name, for the members of a bundle.
template <int Rank, class T, Intent intent>
TRINE_HD TRINE_INLINE BlockView<ElementFor<T, intent>, Rank> block_view(
    const ElementCursor<T, Rank, intent>& cursor, const Index* call, const BlockPosition& block,
    DebugGuard guard) {
  Index strides[Rank] = {};
  TRINE_EACH_AXIS
  for (int axis = 0; axis + 1 < Rank; ++axis) strides[axis] = cursor.strides[axis];
  return {ViewAccess::make<Rank>(cursor.data, call, strides, guard), block.bounds(), guard};
}

template <Cursor C, int Rank>
struct PerBlockCursor : CursorBase {
  static_assert(C::arity == 1);
  using Item = decltype(detail::block_view<Rank>(std::declval<const C&>(), {}, {}, {}));

  C cursor;
  Index call[Rank];  // its extents
  DebugGuard guard;

  void narrow(Range* interior) const
    requires EdgeCursor<C>
  {
    cursor.narrow(interior);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& block) const {
    return detail::block_view<Rank>(cursor, call, static_cast<const BlockPosition&>(block), guard);
  }
};

template <Argument A>
struct PerBlock : ArgumentBase {
  using Element = typename A::Element;
  static constexpr int rank = A::rank;
  static constexpr int access_count = A::access_count;

  A argument;

  void declare(Declaration& declaration) const { argument.declare(declaration); }

  PerBlockCursor<CursorOf<A>, rank> bind(Binder& binder) const {
    DebugGuard guard = Guard{binder.fault()};
    if constexpr (access_count > 0) guard = Binder(binder).next().debug_guard();
    PerBlockCursor<CursorOf<A>, rank> result{{}, argument.bind(binder), {}, guard};
    for (int axis = 0; axis < rank; ++axis) result.call[axis] = binder.call_shape().extent(axis);
    return result;
  }
};

// indices(...) gives a block call its shape and the routine nothing: the block knows where it is.
template <int Rank>
struct PerBlock<Indices<Rank>> : ArgumentBase {
  struct EmptyCursor : CursorBase {
    static constexpr int arity = 0;
  };
  static constexpr int rank = Rank;

  Indices<Rank> argument;

  void declare(Declaration& declaration) const { argument.declare(declaration); }
  EmptyCursor bind(Binder& /*binder*/) const { return {}; }
};

template <Argument A>
auto per_block(const A& argument) {
  if constexpr (A::rank == 0) {
    return argument;
  } else {
    return PerBlock<A>{{}, argument};
  }
}

// A BlockView's last axis is contiguous.
template <class T, int Rank, Intent intent>
PerBlock<Elements<T, Rank, intent>> per_block(const StridedElements<T, Rank, intent>& argument) {
  return {{}, argument};
}

template <class S, Argument... Members>
auto per_block(const Bundle<S, Members...>& bundled) {
  return detail::unpack(bundled.members, [](const Members&... each) {
    return trine::bundle<S>(detail::per_block(each)...);
  });
}

template <class X>
using BlockArgumentOf = decltype(detail::per_block(std::declval<const ArgumentOf<X>&>()));

}  // namespace trine::detail
