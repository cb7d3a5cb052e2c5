#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/core/loop_options.hpp>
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

  // At least one.
  TRINE_INLINE void copy_to(T* target, Index count) const {
    Index i = 0;
    TRINE_SHORT_LOOP {
      target[i] = room.values[i];
      if (++i >= count) break;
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
