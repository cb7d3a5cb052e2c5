// An Array's copies: one on the host and one in each device memory that has needed it.
#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "device/queue.hpp"
#include "residency/device_memory.hpp"
#include "residency/footprint.hpp"
#include "residency/validity.hpp"
#include "runtime/fair_lock.hpp"
#include "runtime/platform.hpp"
#include "runtime/profile.hpp"

namespace trine::detail {

// Every base address here is that of byte 0, even where only later bytes are allocated.
// All but the functions that say otherwise need `mutex` held.
class Storage : public std::enable_shared_from_this<Storage> {
 public:
  Storage(Index bytes, std::size_t alignment, std::string label);
  // Stands for the user's memory for the length of one call.
  Storage(std::byte* host, Index bytes);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  // These need no lock.
  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] Index bytes() const { return bytes_; }
  [[nodiscard]] bool is_array() const { return is_array_; }
  // At least bytes(). An allocation of all of it lets the Array grow where it is.
  [[nodiscard]] Index capacity() const { return capacity_; }
  // Whether a slice from before a resize may reach past the end.
  [[nodiscard]] bool has_shrunk() const { return has_shrunk_; }
  // The host's base if it is the only copy, whole, and not in a view, so that a call has nothing
  // to move or to record. Otherwise null.
  [[nodiscard]] std::byte* plain_host(Intent intent) {
    std::byte* host = plain_host_.load(std::memory_order_acquire);
    if (host != nullptr && intent != Intent::Read) note_host_written();
    return host;
  }

  // Before the first use: nothing will be read that has not been written.
  void skip_zeroing() { zeroed_ = false; }
  // Before the first use: the host's copy is at `host`, which lasts as long as `owner`.
  void adopt(std::byte* host, std::shared_ptr<void> owner);

  // New bytes are zeros. Nothing crosses the bus, and the capacity never shrinks.
  void resize(Index bytes);
  // Throws Busy if the Array is viewed, lent or recorded.
  void refuse_resize(const char* verb) const;

  // Views and lent pointers.
  [[nodiscard]] bool conflicts_with_lease(Intent intent) const;
  void refuse_another_view(Intent intent) const;
  void count_lease(Intent intent, int change, DeviceMemory* memory);

  // Allocates the host's copy if need be, and zeroes it on the threads.
  std::byte* host(int threads = 1);
  // The same for a call that assigns every byte, so nothing is zeroed. Either end_host_write or
  // abandon_overwrite must follow.
  std::byte* host_to_overwrite();
  void abandon_overwrite(int threads);
  // Makes the footprint current on the host, and waits for it.
  void fetch(const Footprint& footprint, const char* why, int threads);
  // Copies the footprint to zeroed host memory with the same offsets, and changes nothing.
  void copy_out(const Footprint& footprint, std::byte* base);
  // Call before the host writes: afterwards no device's copy of the footprint is current.
  void begin_host_write(const Footprint& footprint);
  void end_host_write(const Footprint& footprint);
  void mark_incomplete(const Footprint& footprint, const FailedLaunch* cause = nullptr);

  // Marks as incomplete what a failed launch has written, if that meets the footprint, and returns
  // whether it did. Adds the launches that are still in doubt to `unsettled`, unless that is null.
  bool settle(const Footprint& footprint, Waiting waiting, Suspects* unsettled = nullptr);
  [[nodiscard]] bool has_suspects() const { return !suspect_writes_.empty(); }
  // The footprint has been written, and is right unless one of the suspects fails.
  void set_suspects(const Footprint& footprint, const Suspects& suspects);

  // The bytes that are allocated in a memory.
  [[nodiscard]] Range span_in(const DeviceMemory& memory) const;
  // Whether its allocation there, if it has one, is the least that holds this span.
  [[nodiscard]] bool holds_just(const DeviceMemory& memory, Range span);
  [[nodiscard]] std::byte* base_in(const DeviceMemory& memory);
  [[nodiscard]] DeviceMemory::Residents::iterator entry_in(const DeviceMemory& memory) {
    return replica_in(memory)->entry;
  }
  // The base there if a call on the queue needs neither reserve nor prepare, whatever it reaches:
  // all is current, no view is live, and no other queue may have work on it. Otherwise null.
  [[nodiscard]] std::byte* ready_base(const DeviceMemory& memory, const Queue& queue) const;
  // Allocates at least `span` in the memory, keeping what is there.
  void reserve(DeviceMemory& memory, Range span, const MemoryBudget& budget, Queue& queue);
  // Orders the queue after conflicting work and, if the intent reads, makes the footprint current.
  void prepare(DeviceMemory& memory, const Footprint& footprint, Intent intent, Queue& queue,
               int threads);
  // Records work that was queued after prepare.
  void commit(DeviceMemory& memory, const Footprint& footprint, Intent intent, const Fence& fence);
  // Moves what only this memory has to the host, and frees the allocation. False if it is not
  // possible.
  bool spill(DeviceMemory& memory, int threads);

  FairLock mutex;
  std::atomic<int> recordings{0};    // that use it; this needs no lock
  mutable bool is_profiled = false;  // whether the profile must hear of its end

 private:
  static constexpr CopyMask host_copy = 1;
  // Stands alone, for bytes that a resize has added and that no copy has yet.
  static constexpr CopyMask zeros_copy = 2;

  // Queued work that touches some of a replica.
  struct Use {
    Range bytes;
    bool writes;
    Fence fence;
  };

  struct Replica {
    DeviceMemory& memory;
    CopyMask copy;
    DeviceMemory::Residents::iterator entry;
    Allocation allocation{};
    Range span{};
    std::vector<Use> uses{};
    int leases = 0;

    [[nodiscard]] std::byte* base() const { return allocation.data() - span.first; }
    void note(const Use& use);
    // Visits the fences that an access must wait for.
    template <class Visit>
    void visit_conflicts(Range bytes, bool writes, const Visit& visit) const;
    // Returns the profile_now() at which it stopped waiting, and began to copy.
    ProfileClock::time_point download_to(std::byte* host_base, std::span<const Runs> runs,
                                         int threads) const;
    // Gives up the allocation, with the work that still uses it.
    Allocation take_allocation();
  };

  // What a copy lacks of a footprint, by the copy that is to supply it.
  struct Missing {
    CopyMask source;  // one copy
    std::vector<Runs> runs;
  };

  struct SuspectWrite {
    Footprint footprint;
    Suspects suspects;
  };

  void allocate_host(Contents contents, int threads);
  Replica* replica_in(const DeviceMemory& memory) {
    for (Replica& replica : replicas_) {
      if (&replica.memory == &memory) return &replica;
    }
    return nullptr;
  }
  Replica& replica_with(CopyMask copy);
  // Throws if no copy is current.
  [[nodiscard]] CopyMask source_among(CopyMask copies) const;
  void grow_host(Index capacity);
  void forget_suspects_beyond_end();
  std::vector<Missing> missing(const Footprint& footprint, CopyMask copy);
  void download_from(Replica& source, std::span<const Runs> runs, const char* why, int threads);
  void supply(Replica& target, const Missing& missing, Queue& queue, int threads);
  void refresh_plain_host();
  void note_host_written() {
    if (host_is_zeros_.load(std::memory_order_relaxed)) host_is_zeros_ = false;
  }

  std::string label_;
  Index bytes_;
  Index capacity_ = bytes_;
  bool has_shrunk_ = false;
  bool is_array_ = true;
  std::size_t alignment_ = 1;
  bool zeroed_ = true;
  bool owes_zeros_ = false;  // to whatever the call that is overwriting it does not reach
  HostBuffer buffer_;
  std::shared_ptr<void> adopted_;
  std::byte* host_ = nullptr;  // while this is null, the host's copy is zeros
  std::atomic<bool> host_is_zeros_{true};
  Validity validity_;
  std::vector<SuspectWrite> suspect_writes_;
  const FailedLaunch* cause_ = nullptr;  // of what was last left incomplete, if that was a fault
  std::list<Replica> replicas_;
  int read_leases_ = 0;
  int write_leases_ = 0;
  std::atomic<std::byte*> plain_host_{nullptr};
};

// Throws if a region of an Array that has shrunk lies past its end.
void refuse_stale_slice(const char* verb, const Region& region);

}  // namespace trine::detail
