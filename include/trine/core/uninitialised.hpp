#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/core/gcc_faults.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

// Room for values that need no default constructor.
template <class T, int Count = 1>
union Uninitialised {
  TRINE_HD Uninitialised() {}
  T values[Count];
};

// Neighbours' values on their way to memory. A vector that crossed a cache line would be slow to
// read back.
template <class T, int Count>
struct alignas(greater(alignof(T), std::size_t{64})) Buffered {
  Uninitialised<T, Count> room;

  TRINE_INLINE T& operator[](Index i) { return room.values[i]; }

  TRINE_INLINE void copy_to(T* target, Index count) const {
    if constexpr (TRINE_GCC_MISVECTORISES) {
      // A short loop would be unrolled, and then stay scalar.
      __builtin_memcpy(static_cast<void*>(target), room.values,
                       static_cast<std::size_t>(count) * sizeof(T));
    } else {
      for (Index i = 0; i < count; ++i) target[i] = room.values[i];
    }
  }
};

// A value to hold a place, for a type that need not have a default constructor.
template <class T>
TRINE_HD TRINE_INLINE T zero_bytes() {
  if constexpr (!std::is_void_v<T>) {
    struct Bytes {
      unsigned char bytes[sizeof(T)];
    };
    return __builtin_bit_cast(T, Bytes{});
  }
}

}  // namespace trine::detail
