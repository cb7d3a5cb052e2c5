#include "residency/host_cache.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "cpu/threads.hpp"
#include "runtime/global.hpp"

namespace trine::detail {
namespace {

// From here on calloc maps fresh pages, which need no zeroing.
constexpr std::size_t least_mapped_bytes = std::size_t{32} << 20;

class HostCache {
 public:
  HostCache() { buffers_.reserve(most_cached_buffers); }

  // The newest that fits is the most likely to be in the processor's caches.
  HostBuffer take(std::size_t bytes, std::size_t alignment) {
    const auto found = std::find_if(buffers_.rbegin(), buffers_.rend(), [&](const auto& each) {
      return each.bytes() >= bytes && each.bytes() <= bytes + bytes / 8 &&
             reinterpret_cast<std::uintptr_t>(each.data()) % alignment == 0;
    });
    return found == buffers_.rend() ? HostBuffer() : remove(std::prev(found.base()));
  }

  // Does not allocate, since destructors call it.
  void add(HostBuffer buffer) {
    while (buffers_.size() == most_cached_buffers ||
           bytes_ + buffer.bytes() > most_cached_host_bytes)
      remove(buffers_.begin());
    bytes_ += buffer.bytes();
    buffers_.push_back(std::move(buffer));
  }

  void clear() {
    buffers_.clear();
    bytes_ = 0;
  }

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  HostBuffer remove(std::vector<HostBuffer>::iterator place) {
    HostBuffer buffer = std::move(*place);
    buffers_.erase(place);
    bytes_ -= buffer.bytes();
    return buffer;
  }

  std::vector<HostBuffer> buffers_;  // oldest first
  std::size_t bytes_ = 0;
};

using LockedCache = Global<HostCache>;

// A fork waits for the lock, or the child could inherit it from a thread that it does not have.
void guard_forks() {
  static const LockedCache* held = nullptr;
  [[maybe_unused]] static const bool guarded =
      around_forks([] { held = new LockedCache; }, [] { delete held; });
}

}  // namespace

HostBuffer take_buffer(std::size_t bytes, std::size_t alignment, Contents contents, int threads) {
  guard_forks();
  HostBuffer buffer = LockedCache()->take(bytes, alignment);
  const bool comes_zeroed = buffer.data() == nullptr && contents == Contents::Zeros &&
                            (threads == 1 || bytes >= least_mapped_bytes);
  if (buffer.data() == nullptr) {
    const Contents fresh = comes_zeroed ? Contents::Zeros : Contents::Unspecified;
    buffer = HostBuffer(bytes, alignment, fresh);
    if (buffer.data() == nullptr) {
      release_cached_buffers();
      buffer = HostBuffer(bytes, alignment, fresh);
    }
  }
  if (buffer.data() != nullptr && contents == Contents::Zeros && !comes_zeroed)
    zero_bytes(threads, buffer.data(), static_cast<Index>(bytes));
  return buffer;
}

void cache_buffer(HostBuffer buffer) {
  if (buffer.bytes() > 0 && buffer.bytes() <= most_cached_buffer_bytes)
    LockedCache()->add(std::move(buffer));
}

void release_cached_buffers() { LockedCache()->clear(); }

std::size_t cached_host_bytes() { return LockedCache()->bytes(); }

}  // namespace trine::detail
