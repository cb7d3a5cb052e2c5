#pragma once

#include <type_traits>

#include <trine/core/shape.hpp>

namespace trine::detail {

// Room for values that need no default constructor.
template <class T, int Count = 1>
union Uninitialised {
  TRINE_HD Uninitialised() {}
  T values[Count];

  // At least one.
  TRINE_INLINE void copy_to(T* target, Index count) const {
    Index i = 0;
    do {
      target[i] = values[i];
    } while (++i < count);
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
