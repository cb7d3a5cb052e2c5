// Atomic updates of an element of inout(whole(x)) or of a block's shared memory.
//
// Each returns the value that the cell held before, which depends on timing. They are relaxed: they
// order no other access, and all their effects are visible once the call or the phase has ended.
#pragma once

#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/math/exact.hpp>
#include <trine/math/integer.hpp>
#include <trine/math/scalar.hpp>

// Only the device pass reads <cuda/atomic>, which halves what it adds to the compile time.
#if TRINE_DEVICE_PASS
#include <cuda/atomic>
#else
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
TRINE_HD TRINE_INLINE T keep_extreme(T& cell, T value) {
  const AtomicRef<T> shared(cell);
  if constexpr (TRINE_DEVICE_PASS && Integer<T>) {
    return Highest ? shared.fetch_max(value, relaxed) : shared.fetch_min(value, relaxed);
  } else {
    T seen = shared.load(relaxed);
    while (true) {
      const T wanted = Highest ? (math::max)(seen, value) : (math::min)(seen, value);
      if (identical(wanted, seen) || shared.compare_exchange_weak(seen, wanted, relaxed))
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
