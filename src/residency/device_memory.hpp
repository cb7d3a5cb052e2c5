// A device's memory: the allocations that Trine holds there, and the Arrays that may be spilled
// from it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "device/device.hpp"
#include "device/queue.hpp"

namespace trine::detail {

class DeviceMemory;
class Storage;

// Device memory that returns to its DeviceMemory for reuse. That makes no device call, so an Array
// may outlive main.
class Allocation {
 public:
  Allocation() = default;
  Allocation(DeviceMemory& memory, std::byte* data, Index bytes, std::vector<Fence> pending)
      : pending(std::move(pending)), data_(data, {&memory}), bytes_(bytes) {}
  Allocation(Allocation&&) noexcept = default;
  Allocation& operator=(Allocation&& other) noexcept;
  ~Allocation();

  [[nodiscard]] std::byte* data() const { return data_.get(); }
  [[nodiscard]] Index bytes() const { return bytes_; }

  void note(const Fence& fence);

  // Work that may still use the allocation. Whoever takes the allocation next must order itself
  // after it.
  std::vector<Fence> pending;

 private:
  struct Home {
    DeviceMemory* memory;
    void operator()(std::byte* /*data*/) const {}
  };

  std::unique_ptr<std::byte, Home> data_;
  Index bytes_ = 0;
};

// What one call may do to find room.
struct MemoryBudget {
  Index capacity;                 // the most that the DeviceMemory may hold
  std::span<Storage* const> own;  // Arrays that the call has locked, which stay
  int threads;                    // for copying what is spilled
  bool exclusive = false;         // no other call is planning; take no byte more than is needed
};

// Thrown, before anything is launched, when there is no room within a MemoryBudget.
struct OutOfDeviceMemory {
  Index bytes;
};

class DeviceMemory {
 public:
  using Residents = std::list<std::weak_ptr<Storage>>;

  // A device that an executor lists twice has two memories. They last as long as the process.
  static DeviceMemory& of(Device& device, int copy);
  static void release_all_cached();

  // Allocations come in multiples of this, so that a narrow atomic may load its whole word.
  static Index rounded(Index bytes) { return divide_up(bytes, Index{256}) * 256; }

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Index total_bytes() const { return total_bytes_; }
  [[nodiscard]] Index held_bytes() const { return held_; }

  // Prefers an allocation that `queue` need not wait for.
  Allocation allocate(Index bytes, const MemoryBudget& budget, const Queue* queue);

  // Releases and spills what it can, until the memory holds no more than the capacity.
  void shrink_to(const MemoryBudget& budget);

  // The list of Arrays that have an allocation here, least recently used first.
  Residents::iterator add_resident(std::weak_ptr<Storage> storage);
  void touch(Residents::iterator entry);
  // They must be locked, and resident here.
  void touch_all(std::span<Storage* const> storages);
  void remove_resident(Residents::iterator entry);

 private:
  friend class Allocation;

  struct Cached {
    std::byte* data;
    Index bytes;
    std::vector<Fence> pending;
  };

  DeviceMemory(Device& device, int copy);

  // These two need the lock.
  void cache(Cached block);
  Cached uncache(Index age);

  Allocation reuse(Index bytes, Index most_bytes, const Queue* queue, bool may_wait);
  Allocation allocate_new(Index bytes, Index capacity);
  bool release_oldest_cached(Index keep_bytes = 0);
  // Returns false if no more room can be made.
  bool make_some_room(const MemoryBudget& budget);
  bool spill_oldest(const MemoryBudget& budget);

  Device& device_;
  int copy_;
  Index total_bytes_;
  std::atomic<Index> held_{0};

  std::mutex mutex_;  // guards the rest; nothing else is locked while it is held but a Queue
  std::map<Index, Cached> cache_;  // by age; a new block is younger than all before it
  std::set<std::pair<Index, Index>> sizes_and_ages_;
  Index youngest_age_ = 0;
  Index cached_bytes_ = 0;
  Residents residents_;
};

}  // namespace trine::detail
