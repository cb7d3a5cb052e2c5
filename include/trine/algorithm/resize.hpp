// The verbs that change the size of Arrays: append and erase_if.
#pragma once

#include <trine/algorithm/elementwise.hpp>
#include <trine/algorithm/filter.hpp>
#include <trine/data/array.hpp>
#include <trine/launch/jobs/erase.hpp>

namespace trine {
namespace detail {

template <class T, int Rank>
Array<T, Rank>& array_in(const char* verb, int position,
                         const Elements<T, Rank, Intent::ReadWrite>& argument) {
  if (argument.array == nullptr) detail::refuse_as_array(verb, position);
  return *static_cast<Array<T, Rank>*>(argument.array);
}

inline namespace TRINE_COMPILER_NAMESPACE {

// Moves what each piece of a call kept up to what the pieces before it kept, and drops the rest.
template <class T>
void close_gaps(Where where, Array<T>& array, const Packing& packing) {
  Index done = 0;
  for (const Range range : packing.ranges()) {
    if (range.first != done) {
      // The two places may overlap.
      const auto kept = trine::slice(array, range.first, range.size());
      const Where nearest = detail::nearest_to(kept.region, where);
      Array<T> room = detail::unwritten_array<T>(range.size());
      trine::copy(nearest, kept, trine::out(room));
      trine::copy(nearest, room, trine::out(trine::slice(array, done, range.size())));
    }
    done += range.size();
  }
  ArrayAccess::resize("erase_if", array, done);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Adds the rows of x at the end of an Array, converting each element as static_cast does.
template <detail::Data X, class T, int Rank>
void append(Where where, X&& x, const detail::Elements<T, Rank, detail::Intent::ReadWrite>& y) {
  static_assert(detail::PartOf<X>::rank == Rank, "Trine: append takes data of the Array's rank");
  Array<T, Rank>& array = detail::array_in("append", 2, y);
  const auto rows = detail::as_part(x);
  const Index old_rows = array.extent(0);
  detail::check_appendable(rows.shape(), array.shape());
  detail::ArrayAccess::resize("append", array, old_rows + rows.extent(0));
  try {
    detail::run_loop(where, "append", detail::Assign{}, detail::input(rows),
                     trine::out(trine::slice(array, old_rows, rows.extent(0))));
  } catch (...) {
    array.resize(old_rows);
    throw;
  }
}

// Removes from Arrays of one length each position at which the predicate holds. It gets an element
// of each. The rest keep their order. Returns how many are left.
template <class Predicate, class... Ts>
  requires(sizeof...(Ts) > 0)
Index erase_if(Where where, const Predicate& predicate, const detail::Erased<Ts>&... arrays) {
  if constexpr (detail::call_is_sound<Predicate, detail::Elements<Ts, 1>...>()) {
    int position = 0;
    (static_cast<void>(detail::array_in("erase_if", ++position, arrays)), ...);
    const detail::Region* const regions[] = {std::addressof(arrays.region)...};
    detail::check_erasable(regions);
    detail::EraseJob<Predicate, Ts...> job(predicate, arrays...);
    detail::run(where, job);
    (detail::close_gaps(where, *static_cast<Array<Ts>*>(arrays.array), job.packing()), ...);
    return job.packing().count();
  } else {
    return 0;
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
