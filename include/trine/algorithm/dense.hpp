// For the verbs that need their input in one run of memory.
#pragma once

#include <type_traits>

#include <trine/algorithm/elementwise.hpp>
#include <trine/data/array.hpp>

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// A new Array with the elements of x in row-major order, made where the call runs.
template <class T, int Rank, bool Strided>
Array<T> copy_of(Where where, const Part<const T, Rank, Strided>& x) {
  Array<T> copy(x.size());
  trine::copy(
      where, x,
      trine::out(Part<T, Rank>{detail::reshape_region(detail::as_part(copy).region, x.shape())}));
  return copy;
}

// The elements of x in row-major order: where they are, or in `room` if they have gaps.
template <class T, int Rank, bool Strided>
Region dense(Where where, const Part<const T, Rank, Strided>& x, Array<T>& room) {
  if constexpr (Rank > 1 || Strided) {
    if (!x.region.contiguous()) {
      room = detail::copy_of(where, x);
      return detail::as_part(room).region;
    }
  }
  return Rank == 1 ? x.region : detail::reshape_region(x.region, Shape{x.size()});
}

template <Data X>
Part<const ValueOf<X>, PartOf<X>::rank, PartOf<X>::strided> read_only_part(X& x) {
  return {detail::as_part(x).region};
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
