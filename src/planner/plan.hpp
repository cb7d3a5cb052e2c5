// Where each part of a GPU call runs, and how each access gets there.
#pragma once

#include <array>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include <trine/launch/job.hpp>

#include "planner/executor.hpp"
#include "residency/storage.hpp"

namespace trine::detail {

// Memory for the lists of one call, on the stack while they are short.
template <std::size_t Bytes>
class SmallBuffer : public std::pmr::monotonic_buffer_resource {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the room is filled as it is used
  SmallBuffer() : monotonic_buffer_resource(&room_, Bytes, std::pmr::new_delete_resource()) {}

 private:
  alignas(std::max_align_t) std::array<std::byte, Bytes> room_;
};

enum class Path {
  Resident,  // in a Storage's replica on the device
  Staged,    // on the host, passing through staging buffers piece by piece
  Direct,    // behind the user's device pointer
  Skipped,   // empty, or an outcome that the host writes
};

// Whether the access is Resident, unless there is no room for that.
bool is_held_on_device(const Job& job, const Access& access);

Range mapped_rows(const Access& access, const Access* guide, Range rows);

// The rows of the parent that these rows of the call reach.
inline Range rows_reached(const Access& access, const Access* guide, Range rows) {
  const Range all = access.region.rows();
  if (access.reach == Reach::Own) return {all.first + rows.first, all.first + rows.last};
  return access.reach == Reach::Mapped ? mapped_rows(access, guide, rows) : all;
}

struct Operand {
  const Access& access;
  const Access* guide;  // or null
  Path path;
  Storage* storage;  // the Array's, or one that stands for resident user memory
  // The first operand with the same data. It alone is staged, with the needs of both.
  std::size_t original;
  Intent staged_intent;
  Strides staged_strides;

  [[nodiscard]] Range reach(Range rows) const { return rows_reached(access, guide, rows); }
  [[nodiscard]] Footprint footprint(Range rows) const { return {access.region, reach(rows)}; }
};

// The rows of the call that one worker has.
struct Shard {
  const Worker& worker;
  Range rows;
  MemoryBudget budget;
  Index spare_bytes = 0;  // of the capacity, after the resident operands
};

// Holds the locks of the call's Arrays. Moves and allocates nothing until it is told to.
class Plan {
  SmallBuffer<4096> buffer_;

 public:
  // Throws OutOfDeviceMemory, or an Error if exclusive, when what cannot be cut does not fit.
  Plan(Job& planned, const ExecutorState& executor, bool exclusive);

  // Allocates the resident operands in every shard's memory.
  void reserve();
  // Makes them current there, in the order of each worker's queue. Adds the inputs' suspects.
  void prepare(Suspects& suspects);
  // Fills in every placement but the staged ones, for some rows of a shard.
  void place(const Shard& shard, Range rows, std::span<Placement> placements) const;
  // Records that the shard has been queued up to the fence.
  void commit(const Shard& shard, const Fence& fence);
  // Records which launches the outputs depend on.
  void set_suspects(const Suspects& suspects);
  // Brings resident results back to the user's memory.
  void return_results();
  void unlock_arrays() { locks_.clear(); }

  // The Outcome operand, if a device is to write it.
  [[nodiscard]] const Operand* device_outcome() const;
  [[nodiscard]] Index scratch_for(Range rows) const;
  [[nodiscard]] Range all_rows() const { return {0, job.shape.extent(0)}; }
  // Throws OutOfDeviceMemory so that the call is planned again, or an Error if this is that second
  // plan.
  [[noreturn]] void throw_out_of_memory(std::string_view subject, Index bytes,
                                        Index capacity) const;

  Job& job;
  const ExecutorState& state;
  std::pmr::vector<Operand> operands{&buffer_};
  std::pmr::vector<Shard> shards{&buffer_};
  bool pipelined = false;  // whether shards are cut further, and pass through staging buffers
  bool with_cpu = false;   // whether the CPU takes pieces too

 private:
  void lock_arrays();
  void list_operands();
  void cut_shards(bool one_memory);
  void choose_paths();
  void expect_several_pieces();
  [[nodiscard]] bool needs_staging() const;
  [[nodiscard]] Index room_for_arrays() const;
  void stage_arrays_beyond(Index room);
  void measure_spare_bytes(Shard& shard) const;
  void make_room(const Shard& shard);
  void allocate_resident(const Shard& shard);
  template <class Visit>
  void for_each_resident(const Shard& shard, const Visit& visit) const;
  [[nodiscard]] bool cpu_can_help() const;
  [[nodiscard]] bool must_stay(const Storage& storage) const;
  [[nodiscard]] Range span_of(const Storage& storage, const Shard& shard) const;
  [[nodiscard]] Index bytes_of(const Storage& storage) const;
  [[nodiscard]] Index resident_bytes(const Shard& shard) const;

  bool exclusive_;
  Cutting cutting_;
  std::pmr::vector<std::shared_ptr<Storage>> user_storages_{&buffer_};
  std::pmr::vector<Storage*> storages_{&buffer_};
  std::pmr::vector<std::unique_lock<FairLock>> user_locks_{&buffer_};
  std::pmr::vector<std::unique_lock<FairLock>> locks_{&buffer_};
};

}  // namespace trine::detail
