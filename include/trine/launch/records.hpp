// What the sorts of both backends share: keys with their values, and the order of radix keys.
#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <trine/core/shape.hpp>
#include <trine/math/ordinal.hpp>

namespace trine::detail {

// A spare copy of the records is made of these, so that its keys and its values are aligned.
struct alignas(256) SpareUnit {
  std::byte bytes[256];
};

// Keys, each with a value unless V is void.
template <class K, class V>
struct Records {
  static constexpr bool has_values = !std::is_void_v<V>;
  static constexpr std::size_t value_bytes =
      has_values ? sizeof(std::conditional_t<has_values, V, K>) : 0;
  static constexpr std::size_t record_bytes = sizeof(K) + value_bytes;

  K* keys;
  V* values;

  static std::size_t spare_bytes(Index count) {
    return padded(count, sizeof(K)) + padded(count, value_bytes);
  }

  static Records spare_at(void* room, Index count) {
    void* after_keys = static_cast<std::byte*>(room) + padded(count, sizeof(K));
    return {static_cast<K*>(room), static_cast<V*>(after_keys)};
  }

  [[nodiscard]] Records from(Index first) const {
    Records rest{keys + first, values};
    if constexpr (has_values) rest.values += first;
    return rest;
  }

  TRINE_INLINE void set(Index at, const Records& source, Index source_at) const {
    keys[at] = source.keys[source_at];
    if constexpr (has_values) values[at] = source.values[source_at];
  }

  void copy_from(const Records& source, Index count) const {
    const auto size = static_cast<std::size_t>(count);
    std::memcpy(static_cast<void*>(keys), source.keys, size * sizeof(K));
    if constexpr (has_values)
      std::memcpy(static_cast<void*>(values), source.values, size * value_bytes);
  }

 private:
  static std::size_t padded(Index count, std::size_t bytes_each) {
    constexpr std::size_t unit = sizeof(SpareUnit);
    return detail::divide_up(static_cast<std::size_t>(count) * bytes_each, unit) * unit;
  }
};

// A key's rank is an unsigned integer in the order of Less, or of Greater. It is found from
// the key's bits in two steps, of which the first can be undone.
template <HasOrdinal K, bool Descending>
struct RadixOrder {
  using Rank = Ordinal<K>;
  static constexpr auto all_ones = static_cast<Rank>(~Rank{0});

  // The first infinity goes to 0, which wraps the NaNs before it round to the top.
  TRINE_HD TRINE_INLINE static constexpr Rank encode(Rank bits) {
    return static_cast<Rank>((detail::bits_to_ordinal<K>(bits) ^ flips) - turn);
  }

  TRINE_HD TRINE_INLINE static constexpr Rank decode(Rank code) {
    return detail::ordinal_to_bits<K>(static_cast<Rank>((code + turn) ^ flips));
  }

  // Gives both zeros one rank, and all NaNs the last.
  TRINE_HD TRINE_INLINE static constexpr Rank merge_equals(Rank code) {
    if constexpr (Floating<K>) {
      constexpr Rank first_zero = all_ones / 2 - turn;
      constexpr Rank second_zero = first_zero + 1;
      constexpr Rank last_infinity = first_zero + second_zero;
      return code > last_infinity ? all_ones : (code == first_zero ? second_zero : code);
    } else {
      return code;
    }
  }

  TRINE_HD TRINE_INLINE static Rank rank(K key) {
    return merge_equals(encode(__builtin_bit_cast(Rank, key)));
  }
  TRINE_HD TRINE_INLINE bool operator()(K a, K b) const { return rank(a) < rank(b); }

 private:
  static constexpr Rank flips = Descending ? all_ones : Rank{0};
  static constexpr auto turn =  // the NaNs of one sign
      static_cast<Rank>(Floating<K> ? (Rank{1} << (NumberTraits<K>::digits - 1)) - 1 : 0);
};

template <class Order>
inline constexpr bool is_radix_order = false;
template <class K, bool Descending>
inline constexpr bool is_radix_order<RadixOrder<K, Descending>> = true;

}  // namespace trine::detail
