// The stable sorts. Numbers in the order of Less or Greater are sorted by radix, and all else by
// merging.
#pragma once

#include <functional>
#include <type_traits>

#include <trine/algorithm/dense.hpp>
#include <trine/algorithm/positions.hpp>
#include <trine/argument/rows.hpp>
#include <trine/launch/jobs/row_sort.hpp>
#include <trine/launch/jobs/sort.hpp>
#include <trine/order/comparisons.hpp>

namespace trine {
namespace detail {

template <class Compare, class K, class Ready, template <class> class Standard>
concept SameOrder = std::is_same_v<Compare, Ready> || std::is_same_v<Compare, Standard<K>> ||
                    std::is_same_v<Compare, Standard<void>>;

template <class K, class Compare>
decltype(auto) order_for(const Compare& compare) {
  constexpr bool ascending = SameOrder<Compare, K, Less, std::less>;
  constexpr bool descending = SameOrder<Compare, K, Greater, std::greater>;
  if constexpr (HasOrdinal<K> && (ascending || descending)) {
    return RadixOrder<K, descending>{};
  } else if constexpr (Floating<K> && (ascending || descending)) {
    return std::conditional_t<descending, Greater, Less>{};
  } else {
    return compare;
  }
}

template <class Compare, class K>
consteval void require_comparison() {
  static_assert(
      std::is_class_v<Compare> && std::is_invocable_r_v<bool, const Compare&, const K&, const K&>,
      "Trine: a comparison is a routine that takes two keys and returns a bool");
}

template <class X>
inline constexpr bool is_sortable_rows = false;
template <class K>
inline constexpr bool is_sortable_rows<Rows<K, 2, Intent::ReadWrite>> = true;
template <class K, class Offset>
inline constexpr bool is_sortable_rows<RaggedRows<K, Offset, Intent::ReadWrite>> = true;

// inout(rows(x)) for x of rank 2, or inout(rows(values, offsets)).
template <class X>
concept SortableRows = is_sortable_rows<X>;

inline namespace TRINE_COMPILER_NAMESPACE {

template <class Compare, SortableRows RowsOf>
void run_row_sort(Where where, const Compare& compare, const RowsOf& groups) {
  detail::require_comparison<Compare, typename RowsOf::Element>();
  const auto& order = detail::order_for<typename RowsOf::Element>(compare);
  RowSortJob<std::remove_cvref_t<decltype(order)>, RowsOf> job(order, groups);
  detail::submit(where, job, detail::run_row_sort<Compare, RowsOf>, compare, groups);
}

template <class V, class Compare, class K, class... Values>
void run_sort(Where where, const char* const& verb, const Compare& compare, const Sorted<K>& keys,
              const Sorted<Values>&... values) {
  detail::require_comparison<Compare, K>();
  const auto& order = detail::order_for<K>(compare);
  SortJob<std::remove_cvref_t<decltype(order)>, K, V, Values...> job(verb, order, keys, values...);
  detail::submit(where, job, detail::run_sort<V, Compare, K, Values...>, verb, compare, keys,
                 values...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace detail

inline namespace TRINE_COMPILER_NAMESPACE {

// `compare(a, b)` tells whether a comes before b, and must be a strict weak order.
template <class Compare, class K>
void sort(Where where, const Compare& compare, const detail::Sorted<K>& keys) {
  detail::run_sort<void>(where, "sort", compare, keys);
}

template <class K>
void sort(Where where, const detail::Sorted<K>& keys) {
  trine::sort(where, Less{}, keys);
}

// Sorts each row by itself.
template <class Compare, detail::SortableRows RowsOf>
void sort(Where where, const Compare& compare, const RowsOf& groups) {
  detail::run_row_sort(where, compare, groups);
}

template <detail::SortableRows RowsOf>
void sort(Where where, const RowsOf& groups) {
  trine::sort(where, Less{}, groups);
}

// Each value moves with its key.
template <class Compare, class K, class V>
void sort_by_key(Where where, const Compare& compare, const detail::Sorted<K>& keys,
                 const detail::Sorted<V>& values) {
  detail::run_sort<V>(where, "sort_by_key", compare, keys, values);
}

template <class K, class V>
void sort_by_key(Where where, const detail::Sorted<K>& keys, const detail::Sorted<V>& values) {
  trine::sort_by_key(where, Less{}, keys, values);
}

// order[i] is the row-major position of the key that a sort would put at i.
template <class Compare, detail::Data Keys, detail::Output Order>
void argsort(Where where, const Compare& compare, Keys&& keys, const Order& order) {
  const Index count = detail::as_part(keys).size();
  detail::check_positions("argsort", count, count, order);
  auto sorted = detail::copy_of(where, detail::read_only_part(keys));
  trine::iota(where, order);
  detail::run_sort<typename Order::Element>(
      where, "argsort", compare, trine::inout(sorted),
      detail::Sorted<typename Order::Element>{{}, order.region});
}

template <detail::Data Keys, detail::Output Order>
void argsort(Where where, Keys&& keys, const Order& order) {
  trine::argsort(where, Less{}, keys, order);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
