#include "residency/device_memory.hpp"

#include <algorithm>
#include <thread>
#include <utility>

#include "device/tuning.hpp"
#include "residency/storage.hpp"
#include "runtime/global.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {

using Registry = Global<std::vector<DeviceMemory*>>;

Allocation& Allocation::operator=(Allocation&& other) noexcept {
  Allocation taken(std::move(other));
  std::swap(pending, taken.pending);
  std::swap(data_, taken.data_);
  std::swap(bytes_, taken.bytes_);
  return *this;
}

void Allocation::note(const Fence& fence) {
  if (!data_) return;
  const auto same_queue = std::ranges::find(pending, fence.queue, &Fence::queue);
  if (same_queue != pending.end()) {
    same_queue->serial = std::max(same_queue->serial, fence.serial);
    return;
  }
  std::erase_if(pending, [](const Fence& old) { return old.known_done(); });
  pending.push_back(fence);
}

Allocation::~Allocation() {
  if (!data_) return;
  DeviceMemory& memory = *data_.get_deleter().memory;
  const std::scoped_lock lock(memory.mutex_);
  memory.cache({data_.get(), bytes_, std::move(pending)});
}

DeviceMemory::DeviceMemory(Device& device, int copy)
    : device_(device), copy_(copy), total_bytes_(device.sizes().total) {}

DeviceMemory& DeviceMemory::of(Device& device, int copy) {
  const Registry all;
  for (DeviceMemory* memory : *all) {
    if (&memory->device_ == &device && memory->copy_ == copy) return *memory;
  }
  return *all->emplace_back(new DeviceMemory(device, copy));
}

void DeviceMemory::release_all_cached() {
  const Registry all;
  for (DeviceMemory* memory : *all) {
    while (memory->release_oldest_cached()) {
    }
  }
}

Allocation DeviceMemory::allocate(Index bytes, const MemoryBudget& budget, const Queue* queue) {
  bytes = rounded(bytes);
  const Index most_bytes =
      budget.exclusive ? bytes : bytes + bytes / device_tuning::reuse_slack_divisor;
  if (Allocation allocation = reuse(bytes, most_bytes, queue, false); allocation.data() != nullptr)
    return allocation;
  while (release_oldest_cached(total_bytes_ / device_tuning::cache_divisor)) {
  }
  for (;;) {
    Allocation allocation = allocate_new(bytes, budget.capacity);
    if (allocation.data() == nullptr) allocation = reuse(bytes, most_bytes, queue, true);
    if (allocation.data() != nullptr) return allocation;
    if (!make_some_room(budget)) throw OutOfDeviceMemory{bytes};
  }
}

void DeviceMemory::shrink_to(const MemoryBudget& budget) {
  while (held_ > budget.capacity && make_some_room(budget)) {
  }
}

void DeviceMemory::cache(Cached block) {
  cached_bytes_ += block.bytes;
  sizes_and_ages_.emplace(block.bytes, --youngest_age_);
  cache_.emplace_hint(cache_.begin(), youngest_age_, std::move(block));
}

DeviceMemory::Cached DeviceMemory::uncache(Index age) {
  Cached block = std::move(cache_.extract(age).mapped());
  sizes_and_ages_.erase({block.bytes, age});
  cached_bytes_ -= block.bytes;
  return block;
}

Allocation DeviceMemory::reuse(Index bytes, Index most_bytes, const Queue* queue, bool may_wait) {
  const auto is_clear = [&](const Fence& fence) { return fence.queue == queue || fence.done(); };
  const std::scoped_lock lock(mutex_);
  // Of the smallest that fit, the newest is the most likely to be in the device's cache.
  auto each = sizes_and_ages_.lower_bound({bytes, youngest_age_});
  for (int tried = 0; tried < device_tuning::most_blocks_tried; ++tried, ++each) {
    if (each == sizes_and_ages_.end() || each->first > most_bytes) break;
    if (!may_wait && !std::ranges::all_of(cache_.at(each->second).pending, is_clear)) continue;
    Cached found = uncache(each->second);
    return {*this, found.data, found.bytes, std::move(found.pending)};
  }
  return {};
}

Allocation DeviceMemory::allocate_new(Index bytes, Index capacity) {
  const std::scoped_lock lock(mutex_);
  std::byte* data = bytes <= capacity - held_ ? device_.allocate(bytes) : nullptr;
  if (data == nullptr) return {};
  held_ += bytes;
  counters.device_bytes_allocated += static_cast<std::uint64_t>(bytes);
  return {*this, data, bytes, {}};
}

bool DeviceMemory::release_oldest_cached(Index keep_bytes) {
  const std::scoped_lock lock(mutex_);
  if (cached_bytes_ <= keep_bytes) return false;
  for (const Fence& fence : cache_.rbegin()->second.pending) fence.wait();
  const Cached oldest = uncache(cache_.rbegin()->first);
  device_.release(oldest.data);
  held_ -= oldest.bytes;
  counters.device_bytes_allocated -= static_cast<std::uint64_t>(oldest.bytes);
  return true;
}

// An Array may be destroyed while the list is searched, which puts its block in the cache.
bool DeviceMemory::make_some_room(const MemoryBudget& budget) {
  return release_oldest_cached() || spill_oldest(budget) || release_oldest_cached();
}

// An Array that cannot be spilled is in use, so it goes to the end, and is not met again soon.
bool DeviceMemory::spill_oldest(const MemoryBudget& budget) {
  for (std::size_t tried = 0, count = 1; tried < count; ++tried) {
    std::shared_ptr<Storage> storage;
    {
      const std::scoped_lock lock(mutex_);
      if (residents_.empty()) return false;
      if (tried == 0) count = residents_.size();
      storage = residents_.front().lock();
      residents_.splice(residents_.end(), residents_, residents_.begin());
    }
    if (!storage && budget.exclusive) {  // another thread is about to free its block
      std::this_thread::yield();
      return true;
    }
    if (!storage || std::ranges::count(budget.own, storage.get()) != 0) continue;
    // The call holds other locks, out of order. If it plans alone, this one's holder wants no more.
    const auto lock = budget.exclusive ? std::unique_lock(storage->mutex)
                                       : std::unique_lock(storage->mutex, std::try_to_lock);
    if (lock && storage->spill(*this, budget.threads)) return true;
  }
  return false;
}

DeviceMemory::Residents::iterator DeviceMemory::add_resident(std::weak_ptr<Storage> storage) {
  const std::scoped_lock lock(mutex_);
  return residents_.insert(residents_.end(), std::move(storage));
}

void DeviceMemory::touch(Residents::iterator entry) {
  const std::scoped_lock lock(mutex_);
  residents_.splice(residents_.end(), residents_, entry);
}

void DeviceMemory::touch_all(std::span<Storage* const> storages) {
  const std::scoped_lock lock(mutex_);
  for (Storage* storage : storages)
    residents_.splice(residents_.end(), residents_, storage->entry_in(*this));
}

void DeviceMemory::remove_resident(Residents::iterator entry) {
  const std::scoped_lock lock(mutex_);
  residents_.erase(entry);
}

}  // namespace trine::detail
