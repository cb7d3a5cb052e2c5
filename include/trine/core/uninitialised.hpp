#pragma once

#include <cstddef>
#include <cstring>
#include <type_traits>

#include <trine/core/bytewise.hpp>
#include <trine/core/loop_options.hpp>
#include <trine/core/shape.hpp>

namespace trine::detail {

template <class T>
TRINE_HD TRINE_INLINE T* shifted(T* pointer, Index bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return reinterpret_cast<T*>(reinterpret_cast<Byte*>(pointer) + bytes);
}

// Room for values that need no default constructor.
template <class T, int Count = 1>
union Uninitialised {
  TRINE_HD Uninitialised() {}
  Uninitialised(const Uninitialised&) = default;
  Uninitialised& operator=(const Uninitialised&) = default;
  ~Uninitialised() = default;

  // A union would otherwise lose these to a type that is only Bytewise.
  TRINE_HD Uninitialised(const Uninitialised& other)
    requires(!std::is_trivially_copy_constructible_v<T>)
  {
    std::memcpy(static_cast<void*>(this), static_cast<const void*>(std::addressof(other)),
                sizeof other);
  }

  T values[Count];
};

// Neighbours' values on their way to memory. A vector that crossed a cache line would be slow to
// read back.
template <class T, int Count>
struct alignas(greater(alignof(T), std::size_t{64})) Buffered {
  Uninitialised<T, Count> room;

  TRINE_INLINE T& operator[](Index i) { return room.values[i]; }

  // At least one, `stride` bytes apart.
  TRINE_INLINE void copy_to(T* target, Index count, Index stride = sizeof(T)) const {
    Index i = 0;
    TRINE_SHORT_LOOP {
      *detail::shifted(target, i * stride) = room.values[i];
      if (++i >= count) break;
    }
  }
};

// A value to hold a place, for a type that need not have a default constructor.
template <class T>
TRINE_HD TRINE_INLINE T zero_bytes() {
  if constexpr (!std::is_void_v<T>) return detail::from_bytes<T>(BytesOf<T>{});
}

}  // namespace trine::detail
