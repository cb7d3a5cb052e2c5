// A quicksort in vectors, for keys whose order among equals cannot show.
#pragma once

#include <atomic>
#include <type_traits>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/records.hpp>

namespace trine::detail {

bool has_vector_sort();
// For the four integer types of 32 and 64 bits, if there is one.
template <class T>
void vector_sort(T* keys, Index count);

// The fences keep the accesses as K and as T in order, under link-time optimisation too.
template <class T, class K>
void vector_sort_as(K* keys, Index count) {
  std::atomic_signal_fence(std::memory_order_seq_cst);
  detail::vector_sort(reinterpret_cast<T*>(keys), count);
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

// Returns false, and changes nothing, where the keys need a stable sort or there are no vectors.
template <class K, bool Descending>
bool try_vector_sort(RadixOrder<K, Descending> /*order*/, K* keys, Index count) {
  using Order = RadixOrder<K, Descending>;
  using Rank = typename Order::Rank;
  if (!has_vector_sort()) return false;
  if constexpr (Integer<K> && !Descending) {
    using Word = std::conditional_t<std::is_signed_v<K>, std::make_signed_t<Rank>, Rank>;
    detail::vector_sort_as<Word>(keys, count);
  } else {
    const auto recode = [=](auto step) {
      detail::vectorised<SafeLoops::All>([=] {
        for (Index i = 0; i < count; ++i)
          keys[i] = __builtin_bit_cast(K, step(__builtin_bit_cast(Rank, keys[i])));
      });
    };
    if constexpr (Real<K>) {
      const Rank has_twins = detail::vectorised<SafeLoops::All>([=] {
        Rank found = 0;
        for (Index i = 0; i < count; ++i)
          found |=
              Rank{keys[i] != keys[i]} | Rank{detail::to_bits(keys[i]) == Format<K>::sign_mask};
        return found;
      });
      if (has_twins != 0) return false;  // NaNs, or both zeros
    }
    recode([](Rank bits) { return Order::encode(bits); });
    detail::vector_sort_as<Rank>(keys, count);
    recode([](Rank code) { return Order::decode(code); });
  }
  return true;
}

}  // namespace trine::detail
