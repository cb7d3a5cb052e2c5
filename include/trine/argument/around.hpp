// The argument kind around(x, radius, edge): a read-only window on each element's neighbours.
#pragma once

#include <concepts>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <utility>

#include <trine/argument/argument.hpp>
#include <trine/core/edge.hpp>
#include <trine/core/uninitialised.hpp>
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
  EdgeRule rules[max_rank] = {};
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
  Index strides[Rank];  // in elements; the last is not read
  Index origin[Rank];
  Index radius[Rank];
  EdgeMap edge_maps[Rank];
  bool has_constant[Rank];
  Uninitialised<T, Rank> constants;

  [[nodiscard]] TRINE_HD TRINE_INLINE const T* address(const T* rows,
                                                       const Index (&at)[Rank]) const {
    Index offset = 0;
    TRINE_EACH_AXIS
    for (int axis = 0; axis + 1 < Rank; ++axis) offset += at[axis] * strides[axis];
    return rows + (offset + at[Rank - 1]);
  }

  // `at` is `offsets` away from the centre. A constant offset leaves selections that a loop can
  // hoist. Sets `constant` for each axis whose constant applies. The last of them counts.
  [[nodiscard]] TRINE_HD TRINE_INLINE const T* address_near_edge(Index (&at)[Rank],
                                                                 const Index (&offsets)[Rank],
                                                                 const Position<Rank>& centre,
                                                                 bool (&constant)[Rank]) const {
    const T* rows = data;
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) {
      if (offsets[axis] == 0 || (axis + 1 < Rank ? axis < centre.inner_axes : centre.inner_column))
        continue;
      const EdgeMap& map = edge_maps[axis];
      const Index offset = map.shortened(offsets[axis]);
      const Index index = at[axis] - offsets[axis] + offset;
      const bool beyond = offset < 0 ? index < map.all.first : index >= map.all.last;
      const Index mapped = (offset < 0 ? map.low : map.high) + map.slope * index;
      at[axis] = beyond ? mapped : index;
      constant[axis] = beyond & has_constant[axis];
      if (axis == 0) {
        rows = at[0] < 0 ? before : rows;
        rows = at[0] >= extents[0] ? after : rows;
      }
    }
    return address(rows, at);
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE T read_near_edge(Index (&at)[Rank],
                                                       const Index (&offsets)[Rank],
                                                       const Position<Rank>& centre) const {
    bool constant[Rank] = {};
    const T value = *address_near_edge(at, offsets, centre, constant);
    return unless_constant<Rank - 1>(value, constant);
  }

  template <int Axis>
  [[nodiscard]] TRINE_HD TRINE_INLINE T unless_constant(const T value,
                                                        const bool (&constant)[Rank]) const {
    if constexpr (Axis < 0) {
      return value;
    } else {
      const T inner = unless_constant<Axis - 1>(value, constant);
      const T own = constants.values[Axis];
      return constant[Axis] ? own : inner;
    }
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
    if constexpr (!detail::checked_build) {
      if (centre_.interior) return read_interior(offsets, std::make_integer_sequence<int, Rank>{});
    }
    Index at[Rank];
    TRINE_EACH_AXIS
    for (int axis = 0; axis < Rank; ++axis) {
      if (detail::checked_build &&
          (offsets[axis] < -radius(axis) || offsets[axis] > radius(axis))) {
        source_->report(detail::FaultKind::Radius, offsets[axis], radius(axis));
        return source_->constants.values[0];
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
                               const detail::Position<Rank>& centre)
      : source_(std::addressof(source)), centre_(centre) {}

  // With no loop over the axes, which is slow at -O0, and which clang 20 unrolls too late to
  // vectorise the loop around it.
  template <int... Axis>
  [[nodiscard]] TRINE_HD TRINE_INLINE T
  read_interior(const Index (&offsets)[Rank], std::integer_sequence<int, Axis...> /*axes*/) const {
    return source_->data[(... + ((source_->origin[Axis] + centre_.at[Axis] + offsets[Axis]) *
                                 (Axis + 1 < Rank ? source_->strides[Axis] : 1)))];
  }

  const detail::Neighbourhood<T, Rank>* source_;
  detail::Position<Rank> centre_;
};

namespace detail {

template <class T, int Rank>
struct WindowCursor : CursorBase {
  static constexpr AccessPattern pattern{.streams = any_streams, .reorders = false};
  using Item = Window<T, Rank>;

  Neighbourhood<T, Rank> source;

  // A line ends before an axis along which the window reaches.
  void survey(Survey& survey) const {
    survey.note_strides(source.strides, 1, Rank);
    for (int axis = survey.line_axis + 1; axis < Rank; ++axis) {
      if (source.radius[axis] > 0) survey.line_axis = axis;
    }
  }

  void narrow(Range* interior) const {
    for (int axis = 0; axis < Rank; ++axis) {
      const Index radius = source.radius[axis];
      const Index origin = source.origin[axis];
      interior[axis] = detail::intersection(
          interior[axis], {radius - origin, source.extents[axis] - radius - origin});
    }
  }

  TRINE_ONE_SIDED
  template <AddressUse use, class Visit>
  TRINE_HD TRINE_INLINE void visit_address(const AnyPosition auto& position,
                                           const Visit& visit) const {
    if constexpr (use == AddressUse::Leading) {
      Index at[Rank];
      TRINE_EACH_AXIS
      for (int axis = 0; axis < Rank; ++axis) at[axis] = source.origin[axis] + position.at[axis];
      at[0] = detail::lesser(at[0] + source.radius[0], source.extents[0] - 1);
      visit(source.address(source.data, at), bytes_of<T>);
    }
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    return {source, detail::with_rank<Rank>(position)};
  }

  static Index* column_of(Item& item) { return item.centre_.at + (Rank - 1); }
};

template <class T, int Rank>
struct Around : ArgumentBase {
  using Element = T;
  static constexpr int rank = Rank;
  static constexpr int access_count = Stencil::access_count;

  Stencil stencil;
  Uninitialised<T, Rank> constants;

  void declare(Declaration& declaration) const { stencil.declare(declaration); }

  WindowCursor<T, Rank> bind(Binder& binder) const {
    const Binding main = binder.next();
    const Binding before = binder.next();
    const Binding after = binder.next();
    const Axis* axes = stencil.region.axes;
    // Where a row of an access's parent would start.
    const auto row_address = [&](const Binding& binding, Index row) -> const T* {
      if (binding.placement.base == nullptr) return nullptr;  // the piece reaches none of it
      Index offset = row * (Rank > 1 ? binding.stride<T>(0) : 1);
      for (int axis = 0; axis < Rank; ++axis) {
        offset -=
            binding.layout().axes[axis].origin * (axis + 1 < Rank ? binding.stride<T>(axis) : 1);
      }
      return binding.data<const T>() + offset;
    };
    const bool has_ends = stencil.halo != nullptr || stencil.rules[0] == EdgeRule::Wrap;
    const T* data = row_address(main, 0);
    Neighbourhood<T, Rank> source{
        main.debug_guard(),
        data,
        has_ends ? row_address(before, before.access.region.axes[0].parent_extent) : data,
        has_ends ? row_address(after, -axes[0].parent_extent) : data,
        {},
        {},
        {},
        {},
        {},
        {},
        constants};
    for (int axis = 0; axis < Rank; ++axis) {
      source.extents[axis] = axes[axis].parent_extent;
      source.strides[axis] = main.stride<T>(axis);
      source.origin[axis] = axes[axis].origin;
      source.radius[axis] = stencil.radius[axis];
      source.edge_maps[axis] = stencil.edge_map(axis);
      source.has_constant[axis] = stencil.rules[axis] == EdgeRule::Constant;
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

// The edge of one axis.
template <class T>
struct AxisEdge {
  EdgeRule rule = EdgeRule::Constant;
  T constant = detail::zero_bytes<T>();

  AxisEdge(Edge::Rule given) : rule(static_cast<EdgeRule>(given)) {}
  AxisEdge(Edge given) : AxisEdge(static_cast<Edge::Rule>(given)) {}
  template <std::convertible_to<T> Value>
  AxisEdge(const ConstantEdge<Value>& given) : constant(detail::convert<T>(given.value)) {}
  // No other conversion, since braces may also hold the members of one constant.
  template <class Value>
    requires(std::same_as<Value, T> || (std::is_arithmetic_v<Value> && std::is_arithmetic_v<T>))
  AxisEdge(const Value& value) : constant(detail::convert<T>(value)) {}
};

// `edges` has one for all axes, or one for each.
template <Data X, class T = ValueOf<X>, int Rank = PartOf<X>::rank>
Around<T, Rank> make_around(X& x, const Radii<Rank>& radii, const AxisEdge<T>* edges, int count) {
  Around<T, Rank> result{{}, {detail::as_part(x).region}, {}};
  for (int axis = 0; axis < Rank; ++axis) {
    const AxisEdge<T>& edge = edges[count == 1 ? 0 : axis];
    result.stencil.radius[axis] = radii.values[axis];
    result.stencil.rules[axis] = edge.rule;
    std::construct_at(result.constants.values + axis, edge.constant);
  }
  return result;
}

[[noreturn]] void throw_edge_count(std::size_t count, int rank);

}  // namespace detail

// The routine receives a Window. On a slice it reads the parent, and `edge` applies at the
// parent's ends.
template <detail::Data X>
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius, Edge edge) {
  const detail::AxisEdge<detail::ValueOf<X>> all(edge);
  return detail::make_around(x, radius, std::addressof(all), 1);
}

template <detail::Data X, std::convertible_to<detail::ValueOf<X>> Value>
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius,
            const detail::ConstantEdge<Value>& edge) {
  const detail::AxisEdge<detail::ValueOf<X>> all(edge);
  return detail::make_around(x, radius, std::addressof(all), 1);
}

// A bare value is Edge::constant(value).
template <detail::Data X, std::convertible_to<detail::ValueOf<X>> Value = detail::ValueOf<X>>
  requires(!std::convertible_to<Value, Edge>)
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius, const Value& value) {
  return trine::around(x, radius, Edge::constant(value));
}

// An edge for each axis. Beyond the ends of two axes that have constants, the later one's counts.
template <detail::Data X>
auto around(X&& x, detail::Radii<detail::PartOf<X>::rank> radius,
            std::initializer_list<detail::AxisEdge<detail::ValueOf<X>>> edges) {
  using T = detail::ValueOf<X>;
  constexpr int rank = detail::PartOf<X>::rank;
  if constexpr (std::is_default_constructible_v<T>) {
    if (edges.size() == 0) return trine::around(x, radius, Edge::constant(T{}));
  }
  if (edges.size() != 1 && edges.size() != rank) detail::throw_edge_count(edges.size(), rank);
  return detail::make_around(x, radius, edges.begin(), static_cast<int>(edges.size()));
}

}  // namespace trine
