#include "residency/host_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <list>
#include <mutex>
#include <utility>

namespace trine::detail {
namespace {

constexpr std::size_t most_buffers = 4;
constexpr std::size_t least_bytes = std::size_t{1} << 20;  // malloc reuses smaller ones itself
constexpr std::size_t most_bytes = std::size_t{128} << 20;

struct HostCache {
  std::mutex mutex;
  std::list<HostBuffer> buffers;  // newest first
};

HostCache& host_cache() {
  static auto& instance = *new HostCache;
  return instance;
}

}  // namespace

HostBuffer take_cached_buffer(std::size_t bytes, std::size_t alignment) {
  const std::scoped_lock lock(host_cache().mutex);
  std::list<HostBuffer>& buffers = host_cache().buffers;
  const auto found = std::ranges::find_if(buffers, [&](const HostBuffer& each) {
    return each.bytes() >= bytes && each.bytes() <= bytes + bytes / 32 &&
           reinterpret_cast<std::uintptr_t>(each.data()) % alignment == 0;
  });
  if (found == buffers.end()) return {bytes, alignment};
  HostBuffer buffer = std::move(*found);
  buffers.erase(found);
  return buffer;
}

void cache_buffer(HostBuffer buffer) {
  if (buffer.bytes() < least_bytes || buffer.bytes() > most_bytes) return;
  const std::scoped_lock lock(host_cache().mutex);
  host_cache().buffers.push_front(std::move(buffer));
  if (host_cache().buffers.size() > most_buffers) host_cache().buffers.pop_back();
}

void release_cached_buffers() {
  const std::scoped_lock lock(host_cache().mutex);
  host_cache().buffers.clear();
}

}  // namespace trine::detail
