// The types that Trine may copy as bytes, which it does with every element and plain value.
#pragma once

#include <array>
#include <cstddef>
#include <cstring>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

#include <trine/core/config.hpp>

namespace trine {

// Specialise this as true for a type that is not trivially copyable, but whose bytes are all that
// there is to copy. A range that is enabled, such as a fixed-size vector, counts as one value.
template <class T>
inline constexpr bool enable_bytewise_copy = false;

namespace detail {

template <class T>
inline constexpr bool has_bytewise_members = false;

template <class T>
concept Bytewise = std::is_trivially_copyable_v<T> || enable_bytewise_copy<std::remove_cv_t<T>> ||
                   has_bytewise_members<std::remove_cv_t<T>>;

template <class First, class Second>
inline constexpr bool has_bytewise_members<std::pair<First, Second>> =
    Bytewise<First> && Bytewise<Second>;
template <class... Members>
inline constexpr bool has_bytewise_members<std::tuple<Members...>> = (... && Bytewise<Members>);
template <class T, std::size_t Size>
inline constexpr bool has_bytewise_members<std::array<T, Size>> = Bytewise<T>;

template <class T>
struct BytesOf {
  unsigned char bytes[sizeof(T)];
};

// A bit_cast that also gives the types that are not trivially copyable.
template <class T, class From>
  requires(sizeof(T) == sizeof(From))
TRINE_HD TRINE_INLINE T from_bytes(const From& from) {
  if constexpr (std::is_trivially_copyable_v<T> && std::is_trivially_copyable_v<From>) {
    return __builtin_bit_cast(T, from);
  } else {
    union Room {
      TRINE_HD Room() {}
      TRINE_HD ~Room() {}
      T value;
    } room;
    std::memcpy(static_cast<void*>(std::addressof(room.value)),
                static_cast<const void*>(std::addressof(from)), sizeof(T));
    return room.value;
  }
}

}  // namespace detail
}  // namespace trine
