// Cache lines, and hints that start to load them early. The addresses need not be valid.
#pragma once

#include <cstddef>
#include <cstdint>

#include <trine/argument/cursor.hpp>
#include <trine/core/gcc_faults.hpp>
#include <trine/core/shape.hpp>
#include <trine/launch/cpu/tuning.hpp>

namespace trine::detail {

// What is needed soon goes to the first-level cache, and the rest to the second.
enum class Cache { First, Second };

inline constexpr Index cache_line_bytes = 64;

// The alignment of values that are to start on a cache line.
template <class T>
inline constexpr std::size_t line_alignment = greater<std::size_t>(alignof(T), cache_line_bytes);

// How far it is to the start of a cache line: from 0 to 63.
TRINE_INLINE Index bytes_to_cache_line(const void* address) {
  return static_cast<Index>(-reinterpret_cast<std::uintptr_t>(address) % cache_line_bytes);
}

// Whether hints speed up a plain loop over main memory. They do on a Xeon, and slow an EPYC down.
bool plain_loops_need_hints();

template <class Body>
TRINE_INLINE bool gains_from_hints(const Body& body) {
  constexpr Index most_cached = cpu_tuning::most_cached_bytes / Index{sizeof(typename Body::Item)};
  return body.domain.positions.size() > most_cached && plain_loops_need_hints();
}

// Asks for the line that lies `distance` bytes beyond an address.
template <Cache To = Cache::First>
TRINE_INLINE void prefetch([[maybe_unused]] const void* address,
                           [[maybe_unused]] Index distance = 0) {
#if defined(__GNUC__)
  const auto later =
      reinterpret_cast<std::uintptr_t>(address) + static_cast<std::uintptr_t>(distance);
  __builtin_prefetch(reinterpret_cast<const void*>(later), 0, To == Cache::First ? 3 : 2);
#endif
#if TRINE_GCC
  // Or g++ finds that a caller has no effect, and drops the call before it would inline it.
  __asm__ volatile("");
#endif
}

// Asks for as many bytes as these values have, `distance` bytes beyond them.
template <Cache To = Cache::First, class T>
TRINE_INLINE void prefetch_after(const T* values, Index count,
                                 Index distance = cpu_tuning::prefetch_bytes) {
  const Index bytes = count * static_cast<Index>(sizeof(T));
  for (Index byte = 0; byte < bytes; byte += cache_line_bytes)
    detail::prefetch<To>(values, distance + byte);
}

// Asks for what lies `distance` bytes beyond `count` elements of each array, unless they run
// backwards or skip cache lines.
template <class Body>
TRINE_INLINE void prefetch_streams(const Body& body, const Position<Body::rank>& position,
                                   Index count, Index distance) {
  const auto ask = [=](const auto* first, Index step) {
    if (step <= greater(Index{sizeof(*first)}, cache_line_bytes))
      detail::prefetch_after(reinterpret_cast<const std::byte*>(first), count * step, distance);
  };
  body.cursors.template visit_address<AddressUse::Leading>(position, ask);
  body.cursors.template visit_address<AddressUse::Input>(position, ask);
  body.cursors.template visit_address<AddressUse::Output>(position, ask);
}

// For a tile: asks for a column's element some lines on, in each array that runs along the lines.
template <class Body>
TRINE_INLINE void prefetch_later_line(const Body& body, Position<Body::rank> position,
                                      Index column) {
  position.at[Body::rank - 2] += cpu_tuning::tile_prefetch_lines;
  position.at[Body::rank - 1] = column;
  const auto ask = [](const auto* element, Index step) {
    if (step == Index{sizeof(*element)}) detail::prefetch<Cache::Second>(element);
  };
  body.cursors.template visit_address<AddressUse::Input>(position, ask);
  body.cursors.template visit_address<AddressUse::Output>(position, ask);
}

}  // namespace trine::detail
