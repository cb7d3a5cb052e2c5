// One type for all data: the user's ranges, Arrays, and slices of either.
#pragma once

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/core/bytewise.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/view.hpp>
#include <trine/data/region.hpp>
#include <trine/math/number.hpp>

namespace trine {
namespace detail {

// Refers to data; T is const if the data is. Unless it is `Strided`, it has Strides::Lines.
template <class T, int Rank, bool Strided = false>
struct Part {
  static_assert(Bytewise<T>,
                "Trine: elements must be trivially copyable, or have trine::enable_bytewise_copy");
  static_assert(Rank <= max_rank, "Trine: the rank must be from 1 to 8");
  using Element = T;
  using value_type = std::remove_const_t<T>;
  static constexpr int rank = Rank;
  static constexpr bool strided = Strided;

  Region region;

  [[nodiscard]] Index extent(int axis) const { return region.extent(axis); }
  [[nodiscard]] Index size() const { return region.size(); }
  [[nodiscard]] Shape shape() const { return region.shape(); }
};

template <class T>
inline constexpr Index bytes_of = static_cast<Index>(sizeof(T));

template <class T>
TRINE_INLINE std::byte* base_at(T* data) {
  return reinterpret_cast<std::byte*>(const_cast<std::remove_const_t<T>*>(data));
}

template <int Rank, class T>
TRINE_INLINE Part<T, Rank> part_at(T* data, const Index* extents) {
  Part<T, Rank> part{detail::region_of_all<T>(extents, Rank)};
  part.region.base = detail::base_at(data);
  return part;
}

// The user's memory, as they describe it.
struct UserMemory {
  const char* subject;  // for messages
  std::byte* first;
  const ElementType* type;
  Index alignment;
  Shape shape;
  Index strides[max_rank] = {};
  Index stride_unit;  // in bytes
};

template <class T>
UserMemory user_memory(const char* subject, T* first, const Shape& shape) {
  return {subject, detail::base_at(first), &element_type<T>, alignof(T), shape, {}, bytes_of<T>};
}

// These throw unless every element is aligned, and its distance from the first can be counted.
Region strided_region(const UserMemory& memory);
Region view_region(const UserMemory& memory, ViewFlaw flaw);

struct ViewAccess {
  // The strides count elements, and the last is not read.
  template <int Rank, class T>
  TRINE_HD TRINE_INLINE static View<T, Rank> make(T* data, const Index* extents,
                                                  const Index* strides, const DebugGuard& guard) {
    return {data, extents, strides, guard, ViewFlaw::Absent};
  }

  // g++ keeps a block copy in memory, and then does not vectorise the loop that makes it.
  template <class T, int Rank>
  TRINE_HD TRINE_INLINE static View<T, Rank> copy_by_field(const View<T, Rank>& view, T* data) {
    return make<Rank>(data, view.extents_, view.strides_, view.guard());
  }

  template <class T, int Rank>
  static Part<T, Rank> part(const View<T, Rank>& view) {
    UserMemory memory = detail::user_memory("View", view.data(), view.shape());
    for (int axis = 0; axis < Rank; ++axis) memory.strides[axis] = view.stride(axis);
    return {detail::view_region(memory, view.flaw())};
  }
};

// Array's private parts, for the library.
struct ArrayAccess {
  template <class A>
  TRINE_INLINE static auto part(A& array) -> decltype(array.as_part()) {
    return array.as_part();
  }

  template <class A>
  static void resize(const char* verb, A& array, Index rows) {
    array.resize_for(verb, rows);
  }
};

template <class T>
inline constexpr bool is_part = false;
template <class T, int Rank, bool Strided>
inline constexpr bool is_part<Part<T, Rank, Strided>> = true;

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

// Such as a thrust::device_vector.
template <class X>
concept DeviceVector = requires(X& x) {
  requires std::is_pointer_v<decltype(x.data().get())>;
  { x.size() } -> std::integral;
};

// An mdspan whose accessor reads plain memory.
template <class X, class Span = std::remove_cvref_t<X>>
concept MdspanLike = requires(X& x) {
  requires Span::rank() > 0;
  requires std::is_pointer_v<typename Span::data_handle_type>;
  requires std::same_as<typename Span::reference, typename Span::element_type&>;
  { Span::is_always_strided() } -> std::same_as<bool>;
  x.data_handle();
  x.extent(0);
};

// Anything that has elements.
template <class X>
concept Data = is_part<std::remove_cvref_t<X>> || ArrayLike<X> || ViewLike<X> || MdspanLike<X> ||
               ContiguousRange<X> || DeviceVector<X>;

inline namespace TRINE_COMPILER_NAMESPACE {

// launch/gpu/copy.cuh defines this. It is a template so that only a file with strided data has it.
template <int Unused>
void cuda_copy(Piece& piece, const StridedCopy& copy);

template <class T, int Rank>
Part<T, Rank, true> strided_part(const Region& region) {
  Part<T, Rank, true> part{region};
  if constexpr (TRINE_NVCC) part.region.copier = cuda_copy<0 * Rank>;
  return part;
}

}  // namespace TRINE_COMPILER_NAMESPACE

template <MdspanLike X>
auto part_of_mdspan(const X& span) {
  static_assert(X::is_always_strided(), "Trine: an mdspan's layout must have strides");
  using Integer = typename X::index_type;
  constexpr int rank = X::rank();
  Shape shape;
  shape.rank = rank;
  for (int axis = 0; axis < rank; ++axis)
    shape.extents[axis] = static_cast<Index>(span.extent(static_cast<std::size_t>(axis)));
  // A layout of the user's own need not start at offset 0.
  const auto start = [&]<std::size_t... Each>(std::index_sequence<Each...> /*axes*/) {
    return shape.size() > 0 ? span.mapping()(Integer{0 * Each}...) : Integer{0};
  }(std::make_index_sequence<rank>{});
  UserMemory memory = detail::user_memory("mdspan", span.data_handle() + start, shape);
  for (int axis = 0; axis < rank; ++axis)
    memory.strides[axis] = static_cast<Index>(span.stride(static_cast<std::size_t>(axis)));
  auto part = detail::strided_part<typename X::element_type, rank>(detail::strided_region(memory));
  part.region.may_be_on_device = true;
  return part;
}

template <Data X>
TRINE_INLINE auto as_part(X&& x) {
  if constexpr (is_part<std::remove_cvref_t<X>>) {
    return x;
  } else if constexpr (ArrayLike<X>) {
    return ArrayAccess::part(x);
  } else if constexpr (ViewLike<X>) {
    return ViewAccess::part(x);
  } else if constexpr (MdspanLike<X>) {
    return detail::part_of_mdspan(x);
  } else if constexpr (ContiguousRange<X>) {
    const auto size = static_cast<Index>(std::size(x));
    return detail::part_at<1>(std::data(x), &size);
  } else {
    const auto size = static_cast<Index>(x.size());
    auto part = detail::part_at<1>(x.data().get(), &size);
    part.region.on_device = true;
    return part;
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

// Gives data other extents, whose product must be its size. Axes that this joins must be
// contiguous, or for strided data have strides that continue each other.
template <detail::Data X, std::integral... Extents>
  requires(sizeof...(Extents) >= 1 && sizeof...(Extents) <= detail::max_rank)
auto shaped(X&& x, Extents... extents) {
  return detail::Part<typename detail::PartOf<X>::Element, sizeof...(Extents),
                      detail::PartOf<X>::strided>{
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
  auto part = detail::part_at<sizeof...(Extents)>(pointer, shape.extents);
  part.region.on_device = true;
  return part;
}

}  // namespace trine
