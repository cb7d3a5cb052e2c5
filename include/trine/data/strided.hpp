// Data with any strides. None of these copies anything, and a window's edge applies at their ends.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <trine/core/uninitialised.hpp>
#include <trine/data/part.hpp>

namespace trine {

// Where the user's memory is. Only ParallelGpu can use a device's.
enum class Location { Host, Device };

namespace detail {

// These throw if the request does not fit the region.
Region pitched_region(UserMemory memory, Index pitch_bytes);
Region permute_region(const Region& region, const Index* axes);
Region step_region(const Region& region, const Index* steps);
Region broadcast_region(const Region& region, const Shape& shape);
// A member that is an array adds an axis for each of its `extents`.
Region field_region(const Region& region, Index offset, const ElementType& type, Index alignment,
                    const Index* extents, int axis_count);

// An extent or a stride in braces, of any integer type.
struct AnyIndex {
  Index value;

  template <std::integral Integer>
  constexpr AnyIndex(Integer given) : value(static_cast<Index>(given)) {}
};

template <class T, int Rank>
Part<T, Rank, true> located(Region region, Location location) {
  region.on_device = location == Location::Device;
  region.may_be_on_device = false;
  return detail::strided_part<T, Rank>(region);
}

template <class S, class Member>
Index offset_of(Member S::*member) {
  const Uninitialised<S> room;
  const auto address = [](const auto& object) {
    return reinterpret_cast<std::uintptr_t>(std::addressof(object));
  };
  return static_cast<Index>(address(room.values[0].*member) - address(room));
}

}  // namespace detail

// The user's memory. The strides count elements, and may be negative, or zero in an input.
template <class T, std::size_t Rank>
auto strided(T* pointer, const detail::AnyIndex (&extents)[Rank],
             const std::type_identity_t<detail::PerAxis<Rank>>& strides,
             Location location = Location::Host) {
  static_assert(Rank <= detail::max_rank, "Trine: the rank must be from 1 to 8");
  detail::UserMemory memory = detail::user_memory("strided", pointer, {});
  memory.shape.rank = Rank;
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    memory.shape.extents[axis] = extents[axis].value;
    memory.strides[axis] = strides.values[axis];
  }
  return detail::located<T, Rank>(detail::strided_region(memory), location);
}

// An mdspan whose location is known.
template <detail::MdspanLike X>
auto strided(const X& span, Location location) {
  using Part = detail::PartOf<const X>;
  return detail::located<typename Part::Element, Part::rank>(detail::as_part(span).region,
                                                             location);
}

// An image whose rows start `pitch_bytes` apart. The padding is neither read as data nor written.
template <class T>
auto pitched(T* pointer, detail::AnyIndex rows, detail::AnyIndex cols, detail::AnyIndex pitch_bytes,
             Location location = Location::Host) {
  const auto memory = detail::user_memory("pitched", pointer, {rows.value, cols.value});
  return detail::located<T, 2>(detail::pitched_region(memory, pitch_bytes.value), location);
}

// Axis k of the result is axis axes[k] of x.
template <detail::Data X>
auto permuted(X&& x, const detail::PerAxis<detail::PartOf<X>::rank>& axes) {
  using Part = detail::PartOf<X>;
  return detail::strided_part<typename Part::Element, Part::rank>(
      detail::permute_region(detail::as_part(x).region, axes.values));
}

// The axes in reverse order.
template <detail::Data X>
auto transposed(X&& x) {
  constexpr int rank = detail::PartOf<X>::rank;
  return [&]<int... Each>(std::integer_sequence<int, Each...> /*axes*/) {
    return trine::permuted(x, {(rank - 1 - Each)...});
  }(std::make_integer_sequence<int, rank>{});
}

// Every step-th element along each axis. A negative step starts from the last.
template <detail::Data X>
auto stepped(X&& x, const detail::PerAxis<detail::PartOf<X>::rank>& steps) {
  using Part = detail::PartOf<X>;
  return detail::strided_part<typename Part::Element, Part::rank>(
      detail::step_region(detail::as_part(x).region, steps.values));
}

// Repeats x along new leading axes, and along those of its own that have extent 1. It is read only.
template <detail::Data X, std::integral... Extents>
auto broadcast(X&& x, Extents... extents) {
  using Part = detail::PartOf<X>;
  static_assert(sizeof...(Extents) >= Part::rank,
                "Trine: broadcast needs an extent for each axis of its data");
  return detail::strided_part<typename Part::Element, sizeof...(Extents)>(
      detail::broadcast_region(detail::as_part(x).region, Shape{extents...}));
}

// One member of each struct. A member that is a C array adds its axes at the end.
template <detail::Data X, class S, class Member>
  requires(std::derived_from<detail::ValueOf<X>, S> && std::is_object_v<Member>)
auto field(X&& x, Member S::*member) {
  using Part = detail::PartOf<X>;
  using Scalar = std::remove_all_extents_t<Member>;
  using T = std::conditional_t<std::is_const_v<typename Part::Element>, const Scalar, Scalar>;
  constexpr int added = std::rank_v<Member>;
  return [&]<unsigned... Each>(std::integer_sequence<unsigned, Each...> /*axes*/) {
    const Index extents[] = {Index{std::extent_v<Member, Each>}..., 0};
    return detail::strided_part<T, Part::rank + added>(detail::field_region(
        detail::as_part(x).region, detail::offset_of<typename Part::value_type, Member>(member),
        detail::element_type<T>, alignof(T), extents, added));
  }(std::make_integer_sequence<unsigned, added>{});
}

}  // namespace trine
