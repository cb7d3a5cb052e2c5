#pragma once

#include <cstddef>
#include <utility>

#include <trine/core/config.hpp>

namespace trine::detail {

template <class... Types>
struct TypeList {};

template <class T>
inline constexpr bool is_type_list = false;
template <class... Types>
inline constexpr bool is_type_list<TypeList<Types...>> = true;

template <std::size_t Nth, class T>
struct TupleMember {
  T value;
};

template <class Sequence, class... Ts>
struct TupleOf;

template <std::size_t... Nth, class... Ts>
struct TupleOf<std::index_sequence<Nth...>, Ts...> : TupleMember<Nth, Ts>... {};

// A trivially copyable aggregate, as a kernel parameter must be and std::tuple is not.
template <class... Ts>
using Tuple = TupleOf<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Nth, class T>
TRINE_HD TRINE_INLINE constexpr T& member(TupleMember<Nth, T>& tuple) {
  return tuple.value;
}

template <std::size_t Nth, class T>
TRINE_HD TRINE_INLINE constexpr const T& member(const TupleMember<Nth, T>& tuple) {
  return tuple.value;
}

}  // namespace trine::detail
