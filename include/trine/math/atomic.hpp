// Atomic updates of an element of inout(whole(x)) or of a block's shared memory.
//
// Each returns the value that the cell held before, which depends on timing. They are relaxed: they
// order no other access, and all their effects are visible once the call or the phase has ended.
#pragma once

#include <cstdint>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/integer.hpp>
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
concept AtomicOrdered = Real<T> || (WholeNumber<T> && !std::is_const_v<T>);

// Comparing bits tells -0 from +0, and finds a NaN equal to itself.
template <AtomicOrdered T>
TRINE_HD TRINE_INLINE bool identical(T a, T b) {
  if constexpr (Real<T>) {
    return to_bits(a) == to_bits(b);
  } else {
    return a == b;
  }
}

template <bool Highest, AtomicOrdered T>
TRINE_HD TRINE_INLINE T extreme_of(T a, T b) {
  return Highest ? (math::max)(a, b) : (math::min)(a, b);
}

// The GPU has no atomics on bytes, and CUDA 12's library does not make up for that. This updates
// the 32-bit word around the cell, whose other bytes stay as they are.
template <bool Highest, AtomicOrdered T>
TRINE_HD TRINE_INLINE T keep_extreme_in_word(T& cell, T value) {
  const auto offset = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(&cell) % 4);
  const AtomicRef<std::uint32_t> word(
      *reinterpret_cast<std::uint32_t*>(reinterpret_cast<char*>(&cell) - offset));
  constexpr std::uint32_t cell_bits = (1U << (8 * sizeof(T))) - 1;
  std::uint32_t seen = word.load(relaxed);
  while (true) {
    const auto held = static_cast<T>(seen >> (8 * offset));
    const auto flips = static_cast<std::uint32_t>(held ^ detail::extreme_of<Highest>(held, value));
    const std::uint32_t wanted = seen ^ ((flips & cell_bits) << (8 * offset));
    if (wanted == seen || word.compare_exchange_weak(seen, wanted, relaxed)) return held;
  }
}

template <bool Highest, AtomicOrdered T>
TRINE_HD TRINE_INLINE T keep_extreme(T& cell, T value) {
  if constexpr (TRINE_DEVICE_PASS && sizeof(T) < 4) {
    return detail::keep_extreme_in_word<Highest>(cell, value);
  } else if constexpr (TRINE_DEVICE_PASS && Integer<T>) {
    const AtomicRef<T> shared(cell);
    return Highest ? shared.fetch_max(value, relaxed) : shared.fetch_min(value, relaxed);
  } else {
    const AtomicRef<T> shared(cell);
    T seen = shared.load(relaxed);
    while (true) {
      const T wanted = detail::extreme_of<Highest>(seen, value);
      if (detail::identical(wanted, seen) || shared.compare_exchange_weak(seen, wanted, relaxed))
        return seen;
    }
  }
}

}  // namespace trine::detail

namespace trine {

// Integers wrap. A sum of floats depends on the order of arrival, so its bits vary between runs.
template <detail::AtomicNumber T>
TRINE_HD TRINE_INLINE T atomic_add(T& cell, std::type_identity_t<T> value) {
  return detail::AtomicRef<T>(cell).fetch_add(value, detail::relaxed);
}

// As math::min, so the cell ends the same in any order: a NaN loses, and -0 is below +0.
template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE T atomic_min(T& cell, std::type_identity_t<T> value) {
  return detail::keep_extreme<false>(cell, value);
}

template <detail::AtomicOrdered T>
TRINE_HD TRINE_INLINE T atomic_max(T& cell, std::type_identity_t<T> value) {
  return detail::keep_extreme<true>(cell, value);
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
