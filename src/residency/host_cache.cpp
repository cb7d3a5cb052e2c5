#include "residency/host_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <list>
#include <utility>

#include "runtime/global.hpp"

namespace trine::detail {
namespace {

constexpr std::size_t most_buffers = 4;
constexpr std::size_t least_bytes = std::size_t{1} << 20;  // malloc reuses smaller ones itself
constexpr std::size_t most_bytes = std::size_t{128} << 20;

using HostCache = Global<std::list<HostBuffer>>;  // newest first

}  // namespace

HostBuffer take_cached_buffer(std::size_t bytes, std::size_t alignment) {
  const HostCache buffers;
  const auto found = std::ranges::find_if(*buffers, [&](const HostBuffer& each) {
    return each.bytes() >= bytes && each.bytes() <= bytes + bytes / 32 &&
           reinterpret_cast<std::uintptr_t>(each.data()) % alignment == 0;
  });
  if (found == buffers->end()) return {bytes, alignment};
  HostBuffer buffer = std::move(*found);
  buffers->erase(found);
  return buffer;
}

void cache_buffer(HostBuffer buffer) {
  if (buffer.bytes() < least_bytes || buffer.bytes() > most_bytes) return;
  const HostCache buffers;
  buffers->push_front(std::move(buffer));
  if (buffers->size() > most_buffers) buffers->pop_back();
}

void release_cached_buffers() { HostCache()->clear(); }

}  // namespace trine::detail
