// The argument kind around(x, radius, edge): a read-only window on each element's neighbours.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <memory>
#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/core/edge.hpp>
#include <trine/data/part.hpp>

namespace trine {
namespace detail {

// What surrounds a parent that is only some rows of the array, as on one MPI rank.
struct Halo {
  Region before;  // its last row comes just before the parent's first
  Region after;
  Range all_rows;  // of the array, counted from the parent's first
};

// A window with the types erased. It has three accesses: the region grown by the radius, and the
// rows before and after the parent, which are the halo's or those that Wrap finds at the other end.
struct Stencil {
  static constexpr int access_count = 3;

  Region region;
  Index radius[max_rank] = {};
  EdgeRule rule = EdgeRule::Clamp;
  const Halo* halo = nullptr;

  void declare(Declaration& declaration) const;
  [[nodiscard]] EdgeMap edge_map(int axis) const;
};

// What the windows of one piece share. Indices count from the parent's first element.
template <class T, int Rank>
struct Neighbourhood : DebugGuard {
  // Row i is i rows from one of these: `before` if i is negative, `after` if it is past the parent.
  const T* data;
  const T* before;
  const T* after;
  Index extents[Rank];
  Index origin[Rank];
  Index radius[Rank];
  EdgeMap edge_maps[Rank];
  bool has_constant;
  T constant;

  [[nodiscard]] TRINE_HD TRINE_INLINE const T* address(const T* rows,
                                                       const Index (&at)[Rank]) const {
    Index offset = at[0];
    if constexpr (Rank > 1) offset = offset * extents[1] + at[1];
    if constexpr (Rank > 2) offset = offset * extents[2] + at[2];
    return rows + offset;
  }

  // `at` is `offsets` away from the centre. A constant offset leaves selections that a loop can
  // hoist. Sets `outside` if the edge rule applies.
  [[nodiscard]] TRINE_HD TRINE_INLINE const T* address_near_edge(Index (&at)[Rank],
                                                                 const Index (&offsets)[Rank],
                                                                 const Position& centre,
                                                                 bool& outside) const {
    const T* rows = data;
    TRINE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      if (offsets[axis] == 0 || (axis + 1 < Rank ? centre.inner_line : centre.inner_column))
        continue;
      const EdgeMap& map = edge_maps[axis];
      const Index offset = map.shortened(offsets[axis]);
      const Index index = at[axis] - offsets[axis] + offset;
      const bool beyond = offset < 0 ? index < map.all.first : index >= map.all.last;
      const Index mapped = (offset < 0 ? map.low : map.high) + map.slope * index;
      at[axis] = beyond ? mapped : index;
      outside |= beyond;
      if (axis == 0) {
        rows = at[0] < 0 ? before : rows;
        rows = at[0] >= extents[0] ? after : rows;
      }
    }
    return address(rows, at);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE T read_near_edge(Index (&at)[Rank],
                                                       const Index (&offsets)[Rank],
                                                       const Position& centre) const {
    bool outside = false;
    const T value = *address_near_edge(at, offsets, centre, outside);
    return (outside & has_constant) ? constant : value;
  }
};

template <class T, int Rank>
struct WindowCursor;

}  // namespace detail

// The neighbours of one element. It is valid until the routine returns.
template <class T, int Rank = 1>
class Window {
 public:
  using value_type = T;

  // The element at these offsets from the centre, none of which may exceed its axis's radius.
  template <std::integral... Offsets>
    requires(sizeof...(Offsets) == Rank)
  TRINE_HD TRINE_INLINE T operator()(Offsets... given) const {
    const Index offsets[] = {static_cast<Index>(given)...};
    Index at[Rank];
    TRINE_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      if (detail::checked_build &&
          (offsets[axis] < -radius(axis) || offsets[axis] > radius(axis))) {
        source_->report(detail::FaultKind::Radius, offsets[axis], radius(axis));
        return source_->constant;
      }
      at[axis] = source_->origin[axis] + centre_.at[axis] + offsets[axis];
    }
    return centre_.interior ? *source_->address(source_->data, at)
                            : source_->read_near_edge(at, offsets, centre_);
  }

  [[nodiscard]] TRINE_HD Index radius(int axis) const { return source_->radius[axis]; }

 private:
  friend struct detail::WindowCursor<T, Rank>;

  TRINE_HD TRINE_INLINE Window(const detail::Neighbourhood<T, Rank>& source,
                               const detail::Position& centre)
      : source_(std::addressof(source)), centre_(centre) {}

  const detail::Neighbourhood<T, Rank>* source_;
  detail::Position centre_;
};

namespace detail {

template <class T, int Rank>
struct WindowCursor : CursorBase {
  static constexpr AccessPattern pattern{.streams = any_streams, .flattens = Rank == 1};
  using Item = Window<T, Rank>;

  Neighbourhood<T, Rank> source;

  void narrow(Box& interior) const {
    for (int axis = 0; axis < Rank; ++axis) {
      const Index radius = source.radius[axis];
      const Index origin = source.origin[axis];
      interior.axes[axis] = detail::intersection(
          interior.axes[axis], {radius - origin, source.extents[axis] - radius - origin});
    }
  }

  TRINE_ONE_SIDED
  template <AddressUse use, class Visit>
  TRINE_HD TRINE_INLINE void visit_address(const Position& position, const Visit& visit) const {
    if constexpr (use == AddressUse::Leading) {
      Index at[Rank];
      TRINE_UNROLL
      for (int axis = 0; axis < Rank; ++axis) at[axis] = source.origin[axis] + position.at[axis];
      at[0] = detail::lesser(at[0] + source.radius[0], source.extents[0] - 1);
      visit(source.address(source.data, at));
    }
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const Position& position) const {
    return {source, position};
  }
};

template <class T, int Rank>
struct Around : ArgumentBase {
  using Element = T;
  static constexpr int rank = Rank;
  static constexpr int access_count = Stencil::access_count;

  Stencil stencil;
  T constant;

  void declare(Declaration& declaration) const { stencil.declare(declaration); }

  WindowCursor<T, Rank> bind(Binder& binder) const {
    const Binding main = binder.next();
    const Binding before = binder.next();
    const Binding after = binder.next();
    const Shape& parent = stencil.region.parent;
    const auto row_address = [&](const Binding& binding, Index row) -> const T* {
      if (binding.placement.base == nullptr) return nullptr;  // the piece reaches none of it
      const Index element =
          binding.access.region.offset + row * parent.extent(1) * parent.extent(2);
      return reinterpret_cast<const T*>(binding.placement.base + element * bytes_of<T>);
    };
    const bool has_ends = stencil.halo != nullptr || stencil.rule == EdgeRule::Wrap;
    const T* data = row_address(main, 0);
    Neighbourhood<T, Rank> source{
        main.debug_guard(),
        data,
        has_ends ? row_address(before, before.access.region.parent.extent(0)) : data,
        has_ends ? row_address(after, -parent.extent(0)) : data,
        {},
        {},
        {},
        {},
        stencil.rule == EdgeRule::Constant,
        constant};
    for (int axis = 0; axis < Rank; ++axis) {
      source.extents[axis] = parent.extent(axis);
      source.origin[axis] = stencil.region.origin[axis];
      source.radius[axis] = stencil.radius[axis];
      source.edge_maps[axis] = stencil.edge_map(axis);
    }
    return {{}, source};
  }
};

template <class A>
inline constexpr bool is_around = false;
template <class T, int Rank>
inline constexpr bool is_around<Around<T, Rank>> = true;

// One radius for all axes, or one for each in braces.
template <int Rank>
struct Radii {
  Index values[Rank];

  template <std::integral... Values>
    requires(sizeof...(Values) == 1 || sizeof...(Values) == Rank)
  constexpr Radii(Values... given) : values{static_cast<Index>(given)...} {
    for (int axis = sizeof...(Values); axis < Rank; ++axis) values[axis] = values[0];
  }
};

template <class T, int Rank>
Around<std::remove_const_t<T>, Rank> make_around(const Part<T, Rank>& part,
                                                 const Radii<Rank>& radii, EdgeRule rule,
                                                 const std::remove_const_t<T>& constant) {
  Around<std::remove_const_t<T>, Rank> result{{}, {part.region, {}, rule}, constant};
  for (int axis = 0; axis < Rank; ++axis) result.stencil.radius[axis] = radii.values[axis];
  return result;
}

}  // namespace detail

// The routine receives a Window. On a slice it reads the parent, and `edge` applies at the
// parent's ends.
template <detail::Data X>
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius, Edge edge) {
  using T = detail::ValueOf<X>;
  using detail::EdgeRule;
  const EdgeRule rule = edge == Edge::Clamp  ? EdgeRule::Clamp
                        : edge == Edge::Wrap ? EdgeRule::Wrap
                                             : EdgeRule::Mirror;
  return detail::make_around(detail::as_part(x), radius, rule,
                             std::bit_cast<T>(std::array<unsigned char, sizeof(T)>{}));
}

template <detail::Data X, std::convertible_to<detail::ValueOf<X>> Value>
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius,
            const detail::ConstantEdge<Value>& edge) {
  return detail::make_around(detail::as_part(x), radius, detail::EdgeRule::Constant,
                             detail::convert<detail::ValueOf<X>>(edge.value));
}

// A bare value is Edge::constant(value).
template <detail::Data X, std::convertible_to<detail::ValueOf<X>> Value = detail::ValueOf<X>>
  requires(!std::convertible_to<Value, Edge>)
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius, const Value& value) {
  return trine::around(x, radius, Edge::constant(value));
}

}  // namespace trine
