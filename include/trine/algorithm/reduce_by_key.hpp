// A reduction of each group of neighbours whose keys are equal.
#pragma once

#include <utility>

#include <trine/algorithm/filter.hpp>
#include <trine/launch/jobs/by_key.hpp>
#include <trine/order/accumulator.hpp>

namespace trine {

// What reduce_by_key returns: each group's first key, and its result.
template <class Key, class T>
struct Grouped {
  Array<Key> keys;
  Array<T> values;
};

namespace detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <class T, class Op, class Keys, class Values>
Grouped<ValueOf<Keys>, T> reduce_segments(Where where, const Op& op, Keys& keys, Values& values) {
  using Key = ValueOf<Keys>;
  constexpr bool is_line = ArgumentOf<Values>::rank == 1;
  static_assert(is_line, "Trine: values must have rank 1; flatten them with shaped(x, size)");
  if constexpr (!std::is_same_v<Accumulator<Op, T>, T>) {
    auto wide = detail::reduce_segments<Accumulator<Op, T>>(where, op, keys, values);
    Array<T> rounded(wide.values.size());
    trine::copy(where, wide.values, trine::out(rounded));
    return {std::move(wide.keys), std::move(rounded)};
  } else if constexpr (keys_are_sound<Keys>() && is_line &&
                       operator_is_sound<Op, T, SequenceValue<Values>>()) {
    const Boundaries<Key, Side::After> ends{{}, detail::as_part(keys).region};
    const Index size = ends.region.size();
    // The job gives the key after each group, so the keys are written one place on.
    Array<Key> next_keys = detail::unwritten_array<Key>(size + 1);
    Array<T> results = detail::unwritten_array<T>(size);
    const auto input = detail::as_argument(values);
    const auto keys_out = trine::out(trine::slice(next_keys, 1, size));
    const auto values_out = trine::out(results);
    ReduceByKeyJob<Key, T, Op, ArgumentOf<Values>> job(op, ends, input, keys_out, values_out);
    detail::run(where, job);
    if (size == 0) return {};

    Grouped<Key, T> grouped{detail::join_packed(where, std::move(next_keys), job.packing(), 1),
                            detail::join_packed(where, std::move(results), job.packing())};
    grouped.keys.resize(grouped.values.size());
    detail::copy_nearby(where, Part<Key, 1>{trine::slice(keys, 0, 1).region},
                        trine::slice(grouped.keys, 0, 1));
    return grouped;
  } else {
    return {};
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// Accumulates in the values' type. `op` need only be associative.
template <class Op, detail::Data Keys, detail::Sequence Values>
[[nodiscard]] auto reduce_by_key(Where where, const Op& op, Keys&& keys, Values&& values) {
  return detail::reduce_segments<detail::SequenceValue<Values>>(where, op, keys, values);
}

// Accumulates in the identity's type. No group is empty, so its value is never needed.
template <class Op, class T, detail::Data Keys, detail::Sequence Values>
[[nodiscard]] auto reduce_by_key(Where where, const Op& op, const T& /*identity*/, Keys&& keys,
                                 Values&& values) {
  return detail::reduce_segments<T>(where, op, keys, values);
}

template <class Op, class T, detail::Data Keys, detail::Sequence Values>
  requires detail::Narrows<T, Op, detail::SequenceValue<Values>>
TRINE_START_VALUE_NARROWS [[nodiscard]] auto reduce_by_key(Where where, const Op& op,
                                                           const T& /*identity*/, Keys&& keys,
                                                           Values&& values) {
  return detail::reduce_segments<T>(where, op, keys, values);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
