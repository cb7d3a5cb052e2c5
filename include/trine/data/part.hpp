// One type for all data: the user's ranges, Arrays, and slices of either.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>

#include <trine/core/shape.hpp>
#include <trine/core/view.hpp>
#include <trine/data/region.hpp>
#include <trine/math/number.hpp>

namespace trine {
namespace detail {

// Refers to data; T is const if the data is.
template <class T, int Rank>
struct Part {
  static_assert(std::is_trivially_copyable_v<T>, "Trine: elements must be trivially copyable");
  using Element = T;
  using value_type = std::remove_const_t<T>;
  static constexpr int rank = Rank;

  Region region;

  [[nodiscard]] Index extent(int axis) const { return region.shape.extent(axis); }
  [[nodiscard]] Index size() const { return region.shape.size(); }
  [[nodiscard]] const Shape& shape() const { return region.shape; }
};

template <class T>
inline constexpr Index bytes_of = static_cast<Index>(sizeof(T));

template <int Rank, class T>
TRINE_INLINE Part<T, Rank> part_at(T* data, const Shape& shape) {
  Part<T, Rank> part{detail::region_of_all<T>(shape)};
  part.region.base = reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data));
  return part;
}

// Throws unless a View with these members describes rows that lie one after another.
void check_view(const void* data, const Shape& shape, const Shape& parent, bool has_all_axes,
                Index element_bytes);

struct ViewAccess {
  // g++ keeps a block copy in memory, and then does not vectorise the loop that makes it.
  template <class T, int Rank>
  TRINE_HD TRINE_INLINE static View<T, Rank> copy_by_field(const View<T, Rank>& view) {
    return {view.data_, view.shape(), view.parent(), view.guard()};
  }

  template <class T, int Rank>
  static Part<T, Rank> part(const View<T, Rank>& view) {
    detail::check_view(view.data(), view.shape(), view.parent(), view.has_all_axes(), bytes_of<T>);
    Part<T, Rank> part = detail::part_at<Rank>(view.data(), view.shape());
    if (view.size() > 0) part.region.parent = view.parent();
    return part;
  }
};

// Array's private parts, for the library.
struct ArrayAccess {
  template <class A>
  TRINE_INLINE static auto part(A& array) -> decltype(array.as_part()) {
    return array.as_part();
  }

  // Keeps the first `count` elements of a rank-1 Array where they are.
  template <class A>
  static void truncate(A& array, Index count) {
    array.shape_ = Shape{count};
  }
};

template <class T>
inline constexpr bool is_part = false;
template <class T, int Rank>
inline constexpr bool is_part<Part<T, Rank>> = true;

template <class X>
concept ArrayLike = requires(X& x) { ArrayAccess::part(x); };

template <class X>
concept ViewLike = requires(X& x) { ViewAccess::part(x); };

template <class X>
concept ContiguousRange = requires(X& x) {
  requires std::is_pointer_v<decltype(std::data(x))>;
  requires std::contiguous_iterator<decltype(std::begin(x))>;
  { std::size(x) } -> std::integral;
};

// Anything that has elements.
template <class X>
concept Data = is_part<std::remove_cvref_t<X>> || ArrayLike<X> || ViewLike<X> || ContiguousRange<X>;

template <Data X>
TRINE_INLINE auto as_part(X&& x) {
  if constexpr (is_part<std::remove_cvref_t<X>>) {
    return x;
  } else if constexpr (ArrayLike<X>) {
    return ArrayAccess::part(x);
  } else if constexpr (ViewLike<X>) {
    return ViewAccess::part(x);
  } else {
    return detail::part_at<1>(std::data(x), Shape{std::size(x)});
  }
}

template <Data X>
using PartOf = decltype(detail::as_part(std::declval<X&>()));

template <Data X>
using ValueOf = typename PartOf<X>::value_type;

// One index or count for each axis, written in braces with any integer types.
template <int Rank>
struct PerAxis {
  Index values[Rank];

  template <std::integral... Values>
    requires(sizeof...(Values) == Rank)
  constexpr PerAxis(Values... given) : values{static_cast<Index>(given)...} {}
};

}  // namespace detail

// Gives contiguous data other extents, whose product must be its size.
template <detail::Data X, std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
auto shaped(X&& x, Extents... extents) {
  return detail::Part<typename detail::PartOf<X>::Element, sizeof...(Extents)>{
      detail::reshape_region(detail::as_part(x).region, Shape{extents...})};
}

// `count` rows from `first`, along the first axis.
template <detail::Data X>
detail::PartOf<X> slice(X&& x, detail::PerAxis<1> first, detail::PerAxis<1> count) {
  return {detail::slice_region(detail::as_part(x).region, first.values, count.values, 1)};
}

// The box with a first index and a count on each axis.
template <detail::Data X>
  requires(detail::PartOf<X>::rank > 1)
detail::PartOf<X> slice(X&& x, detail::PerAxis<detail::PartOf<X>::rank> first,
                        detail::PerAxis<detail::PartOf<X>::rank> counts) {
  return {detail::slice_region(detail::as_part(x).region, first.values, counts.values,
                               detail::PartOf<X>::rank)};
}

// The user's device memory as data, without a copy. Only ParallelGpu can use it.
template <class T, std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
auto device_span(T* pointer, Extents... extents) {
  const Shape shape{extents...};
  detail::check_shape("device_span", shape, detail::bytes_of<T>);
  auto part = detail::part_at<sizeof...(Extents)>(pointer, shape);
  part.region.on_device = true;
  return part;
}

}  // namespace trine
