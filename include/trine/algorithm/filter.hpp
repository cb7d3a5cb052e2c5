// The verbs that choose elements: count_if, copy_if and unique.
#pragma once

#include <utility>

#include <trine/algorithm/elementwise.hpp>
#include <trine/algorithm/reduce.hpp>
#include <trine/argument/boundaries.hpp>
#include <trine/data/array.hpp>
#include <trine/launch/jobs/select.hpp>

namespace trine {
namespace detail {

struct AsBool {
  template <class Predicate, class... Values>
  TRINE_HD TRINE_INLINE bool operator()(const Predicate& predicate, Values&... values) const {
    return static_cast<bool>(predicate(values...));
  }
};

template <class X>
consteval bool keys_are_sound() {
  if constexpr (Data<X>) {
    constexpr bool is_line = PartOf<X>::rank == 1;
    constexpr bool compare = requires(const ValueOf<X>& key) {
      static_cast<bool>(detail::computed(key) == detail::computed(key));
    };
    static_assert(is_line, "Trine: keys must have rank 1; flatten them with shaped(x, size)");
    static_assert(compare, "Trine: keys need an operator==");
    return is_line && compare;
  } else {
    static_assert(Data<X>, "Trine: keys must be a range, an Array or a slice");
    return false;
  }
}

inline namespace TRINE_COMPILER_NAMESPACE {

template <class X, class T>
void copy_nearby(Where where, const X& from, const Part<T, 1>& to) {
  trine::copy(detail::nearest_to(from.region, where), from, trine::out(to));
}

// Joins what the pieces of a call packed. The packing and the result both start at element `lead`.
// The caller is to write the elements before it.
template <class T>
Array<T> join_packed(Where where, Array<T> packed, const Packing& packing, Index lead = 0) {
  // A result never holds on to more than this many times its size.
  constexpr Index most_waste = 16;
  const auto ranges = packing.ranges();
  const Index count = lead + packing.count();
  if (ranges.size() == 1 && ranges[0].first == 0 && count >= packed.size() / most_waste) {
    packed.resize(count);
    return packed;
  }
  Array<T> joined = detail::unwritten_array<T>(count);
  Index done = lead;
  for (const Range range : ranges) {
    detail::copy_nearby(where, trine::slice(packed, lead + range.first, range.size()),
                        trine::slice(joined, done, range.size()));
    done += range.size();
  }
  return joined;
}

template <class T, class Predicate, Argument Input, Argument... More>
Array<T> select(Where where, const char* verb, const Predicate& predicate, const Shape& shape,
                const Input& input, const More&... more) {
  using Output = Elements<T, Input::rank, Intent::Write>;
  Array<T> packed = detail::unwritten_array<T>(shape.size());
  const Output output{{}, detail::reshape_region(detail::as_part(packed).region, shape)};
  SelectJob<T, Predicate, Output, Input, More...> job(verb, predicate, output, input, more...);
  detail::run(where, job);
  return detail::join_packed(where, std::move(packed), job.packing());
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// For how many elements the predicate holds. It takes arguments as a reduction's routine does.
template <detail::Place W, class Predicate, class... Arguments>
auto count_if(const W& where, const Predicate& predicate, Arguments&&... arguments) {
  if constexpr (detail::call_is_sound<Predicate, detail::ArgumentOf<Arguments>...>()) {
    const Index none = 0;
    return detail::run_reduction(where, detail::Reduction<Index, Plus>{"count_if", {}, &none},
                                 detail::adapt(detail::AsBool{}, predicate),
                                 detail::as_argument(arguments)...);
  } else {
    return Index{0};
  }
}

// The elements of x for which the predicate holds, in row-major order. It gets an element of x,
// and then what the other arguments give, which must be inputs.
template <class Predicate, detail::Sequence X, class... More>
[[nodiscard]] Array<detail::SequenceValue<X>> copy_if(Where where, const Predicate& predicate,
                                                      X&& x, More&&... more) {
  static_assert(!(detail::is_output<detail::ArgumentOf<More>> || ...),
                "Trine: copy_if returns its result, and takes no out or inout");
  if constexpr (detail::call_is_sound<Predicate, detail::ArgumentOf<X>,
                                      detail::ArgumentOf<More>...>()) {
    const auto input = detail::as_argument(x);
    return detail::select<detail::SequenceValue<X>>(where, "copy_if", predicate,
                                                    detail::shape_of_sequence(input), input,
                                                    detail::as_argument(more)...);
  } else {
    return {};
  }
}

// The first element of each group of neighbours that are equal.
template <detail::Data X>
[[nodiscard]] Array<detail::ValueOf<X>> unique(Where where, X&& x) {
  using T = detail::ValueOf<X>;
  if constexpr (detail::keys_are_sound<X>()) {
    const detail::Boundaries<T, detail::Side::Before> input{{}, detail::as_part(x).region};
    return detail::select<T>(where, "unique", detail::IsBoundary{}, input.region.shape(), input);
  } else {
    return {};
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
