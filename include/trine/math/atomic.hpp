// Atomic updates of an element of inout(whole(x)) or of a block's shared memory.
//
// An update returns the value that the cell held before, which depends on timing. All are relaxed:
// they order no other access, and their effects are visible once the call or the phase has ended.
#pragma once

#include <cstdint>
#include <memory>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/ordinal.hpp>
#include <trine/math/scalar.hpp>

// Reading <cuda/atomic> in the device pass alone halves what it adds to the compile time. CUDA 12's
// defines device variables, which the host pass must see too.
#if TRINE_DEVICE_PASS || (TRINE_NVCC && __CUDACC_VER_MAJOR__ < 13)
#include <cuda/atomic>
#endif
#if !TRINE_DEVICE_PASS
#include <atomic>
#endif

namespace trine::detail {

#if TRINE_DEVICE_PASS
template <class T>
using AtomicRef = ::cuda::atomic_ref<T, ::cuda::thread_scope_device>;
inline constexpr auto relaxed = ::cuda::std::memory_order_relaxed;
#else
template <class T>
using AtomicRef = std::atomic_ref<T>;
inline constexpr auto relaxed = std::memory_order_relaxed;
#endif

template <class T>
concept AtomicWord = Word<T> && !std::is_const_v<T>;

template <class T>
concept AtomicNumber = AtomicWord<T> || Real<T>;

template <class T>
concept AtomicShortFloat = ShortFloating<T> && !std::is_const_v<T>;

template <class T>
concept AtomicInteger = WholeNumber<T> && !std::is_const_v<T>;

template <class T>
concept AtomicOrdered = Real<T> || AtomicShortFloat<T> || AtomicInteger<T>;

// The GPU has no atomics on bytes, and CUDA 12's library does not make up for that. This updates
// the 32-bit word around the cell, whose other bytes stay as they are.
template <AtomicOrdered T, class Change>
TRINE_HD TRINE_INLINE T update_in_word(T& cell, const Change& change) {
  const auto offset =
      static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(std::addressof(cell)) % 4);
  const AtomicRef<std::uint32_t> word(
      *reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(std::addressof(cell)) - offset));
  std::uint32_t seen = word.load(relaxed);
  while (true) {
    const auto bits = static_cast<Ordinal<T>>(seen >> (8 * offset));
    const auto held = __builtin_bit_cast(T, bits);
    const std::uint32_t flips = bits ^ __builtin_bit_cast(Ordinal<T>, change(held));
    if (flips == 0 || word.compare_exchange_weak(seen, seen ^ flips << (8 * offset), relaxed)) {
      return held;
    }
  }
}

// Replaces the cell's value by change(value).
template <AtomicOrdered T, class Change>
TRINE_HD TRINE_INLINE T update(T& cell, const Change& change) {
  if constexpr (TRINE_DEVICE_PASS && sizeof(T) < 4) {
    return detail::update_in_word(cell, change);
  } else {
    const AtomicRef<T> shared(cell);
    T seen = shared.load(relaxed);
    while (true) {
      const T wanted = change(seen);
      // Comparing bits tells -0 from +0, and finds a NaN equal to itself.
      const bool same = detail::to_ordinal(wanted) == detail::to_ordinal(seen);
      if (same || shared.compare_exchange_weak(seen, wanted, relaxed)) return seen;
    }
  }
}

template <bool Highest, AtomicOrdered T>
TRINE_HD TRINE_INLINE T keep_extreme(T& cell, Computed<T> value) {
  if constexpr (TRINE_DEVICE_PASS && Word<T>) {
    const AtomicRef<T> shared(cell);
    return Highest ? shared.fetch_max(value, relaxed) : shared.fetch_min(value, relaxed);
  } else {
    return detail::update(cell, [value](T held) {
      const auto x = detail::computed(held);
      return detail::convert<T>(Highest ? (math::max)(x, value) : (math::min)(x, value));
    });
  }
}

}  // namespace trine::detail

namespace trine {

// Reads a cell that others may be updating.
template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE T atomic_load(const T& cell) {
  T& shared = const_cast<T&>(cell);  // an atomic_ref takes no const type
  if constexpr (TRINE_DEVICE_PASS && sizeof(T) < 4) {
    return detail::update_in_word(shared, [](T held) { return held; });
  } else {
    return detail::AtomicRef<T>(shared).load(detail::relaxed);
  }
}

template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE void atomic_store(T& cell, std::type_identity_t<T> value) {
  if constexpr (TRINE_DEVICE_PASS && sizeof(T) < 4) {
    detail::update_in_word(cell, [value](T /*held*/) { return value; });
  } else {
    detail::AtomicRef<T>(cell).store(value, detail::relaxed);
  }
}

// Integers wrap. A sum of floats depends on the order of arrival, so its bits vary between runs.
template <detail::AtomicNumber T>
TRINE_HD TRINE_INLINE T atomic_add(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).fetch_add(value, detail::relaxed);
}

template <detail::AtomicShortFloat T>
TRINE_HD TRINE_INLINE T atomic_add(T& cell, float value) {
  return detail::update(
      cell, [value](T held) { return detail::convert<T>(detail::computed(held) + value); });
}

// As math::min, so the cell ends the same in any order: a NaN loses, and -0 is below +0.
template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE T atomic_min(T& cell, detail::Computed<T> value) {
  return detail::keep_extreme<false>(cell, value);
}

template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE T atomic_max(T& cell, detail::Computed<T> value) {
  return detail::keep_extreme<true>(cell, value);
}

// A number that an integer cell cannot hold counts as the nearest that it can.
template <detail::AtomicInteger T, detail::Arithmetic Value>
  requires(!std::is_same_v<T, Value>)
TRINE_HD TRINE_INLINE T atomic_min(T& cell, Value value) {
  return detail::keep_extreme<false>(cell, math::saturate_cast<T>(value));
}

template <detail::AtomicInteger T, detail::Arithmetic Value>
  requires(!std::is_same_v<T, Value>)
TRINE_HD TRINE_INLINE T atomic_max(T& cell, Value value) {
  return detail::keep_extreme<true>(cell, math::saturate_cast<T>(value));
}

template <detail::AtomicWord T>
TRINE_HD TRINE_INLINE T atomic_and(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).fetch_and(value, detail::relaxed);
}

template <detail::AtomicWord T>
TRINE_HD TRINE_INLINE T atomic_or(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).fetch_or(value, detail::relaxed);
}

template <detail::AtomicWord T>
TRINE_HD TRINE_INLINE T atomic_xor(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).fetch_xor(value, detail::relaxed);
}

template <detail::AtomicNumber T>
TRINE_HD TRINE_INLINE T atomic_exchange(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).exchange(value, detail::relaxed);
}

// Stores `desired` if the cell has the bits of `expected`. It did so if it returns `expected`.
template <detail::AtomicNumber T>
TRINE_HD TRINE_INLINE T atomic_compare_exchange(T& cell, std::type_identity_t<T> expected,
                                                std::type_identity_t<T> desired) {
  detail::AtomicRef<T>(cell).compare_exchange_strong(expected, desired, detail::relaxed);
  return expected;
}

}  // namespace trine
