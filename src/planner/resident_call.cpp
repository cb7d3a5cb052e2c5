// The usual call of a time step: on Arrays alone, which one device has room for, and with nothing
// to return. It is one piece and needs no Plan, whose cost would rival that of the launch.
#include <algorithm>
#include <array>
#include <cstdint>

#include "planner/memory_pressure.hpp"
#include "planner/plan.hpp"
#include "planner/steps.hpp"

namespace trine::detail {
namespace {

// A call with more takes a Plan.
constexpr std::size_t most_accesses = 64;

// Never waits for a lock, so it needs no order among them.
// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): the list is filled as it is used
class TriedLocks {
 public:
  TriedLocks() = default;
  TriedLocks(const TriedLocks&) = delete;
  TriedLocks& operator=(const TriedLocks&) = delete;
  ~TriedLocks() {
    for (Storage* storage : held()) storage->mutex.unlock();
  }

  [[nodiscard]] std::span<Storage* const> held() const { return {held_.data(), count_}; }

  bool try_to_hold(Storage* storage) {
    const std::uint64_t bit = std::uint64_t{1} << hash_of(storage);
    if ((hashes_ & bit) != 0 && std::ranges::find(held(), storage) != held().end()) return true;
    if (!storage->mutex.try_lock()) return false;
    hashes_ |= bit;
    held_[count_++] = storage;
    return true;
  }

 private:
  // Fibonacci hashing, to six bits.
  static std::uint64_t hash_of(const Storage* storage) {
    return reinterpret_cast<std::uintptr_t>(storage) * 0x9e3779b97f4a7c15U >> 58;
  }

  std::array<Storage*, most_accesses> held_;
  std::size_t count_ = 0;
  std::uint64_t hashes_ = 0;
};

class ResidentCall {
 public:
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  ResidentCall(Job& job, const ExecutorState& state)
      : job_(job),
        state_(state),
        memory_(*state.workers.front().memory),
        queue_(*state.workers.front().queue),
        piece_{{0, job.shape.extent(0)}, job.placements.data()} {}

  // Changes nothing if it returns false.
  bool admit() {
    Index new_bytes = scratch_bytes_;
    Placement* placement = job_.placements.data();
    for (const Access& access : job_.accesses) {
      Storage* storage = access.region.storage;
      if (storage == nullptr || access.region.size() == 0 || !locks_.try_to_hold(storage))
        return false;
      if (access.reach == Reach::Outcome) outcome_ = &access;
      std::byte* base = storage->ready_base(memory_, queue_);
      *placement++ = {base, rows_reached(access, job_.guide_of(access), piece_.rows)};
      all_ready_ = all_ready_ && base != nullptr && !storage->has_suspects();
      if (base != nullptr) continue;
      if (storage->conflicts_with_lease(access.intent)) return false;
      const Range allocated = storage->span_in(memory_);
      if (!allocated.empty() && !allocated.contains(Range{0, storage->bytes()})) return false;
      if (allocated.empty()) new_bytes += DeviceMemory::rounded(storage->bytes());
    }
    return (job_.result_bytes == 0 || job_.result_is_carry || outcome_ != nullptr) &&
           memory_.held_bytes() + new_bytes <= capacity_;
  }

  void queue() {
    const MemoryBudget budget{capacity_, locks_.held(), state_.threads};
    if (!all_ready_) reserve(budget);
    memory_.touch_all(locks_.held());
    if (scratch_bytes_ > 0) scratch_ = memory_.allocate(scratch_bytes_, budget, &queue_);
    if (!all_ready_) prepare();
    if (outcome_ != nullptr) {
      const Region& region = outcome_->region;
      piece_.outcome = region.storage->base_in(memory_) + region.offset;
    }
    Fence done;
    bool started = false;
    try {
      queue_piece(queue_, job_, piece_, scratch_, suspects_, done, started);
    } catch (...) {
      if (started) {
        commit(done);
        mark_outputs_incomplete(job_);
      }
      throw;
    }
    commit(done);
  }

 private:
  [[nodiscard]] TRINE_INLINE Footprint footprint(std::size_t access) const {
    return {job_.accesses[access].region, job_.placements[access].rows};
  }

  void reserve(const MemoryBudget& budget) {
    for (std::size_t i = 0; i < job_.accesses.size(); ++i) {
      if (job_.placements[i].base != nullptr) continue;
      Storage& storage = *job_.accesses[i].region.storage;
      storage.reserve(memory_, {0, storage.bytes()}, budget, queue_);
    }
  }

  void prepare() {
    bool found_failure = false;  // after which no Array counts as ready
    for (std::size_t i = 0; i < job_.accesses.size(); ++i) {
      const Access& access = job_.accesses[i];
      Storage& storage = *access.region.storage;
      std::byte*& base = job_.placements[i].base;
      if (storage.has_suspects() &&
          storage.settle(footprint(i), Waiting::No, access.reads() ? &suspects_ : nullptr))
        found_failure = true;
      if (base == nullptr || found_failure) {
        if (const Footprint reached = footprint(i); !reached.empty())
          storage.prepare(memory_, reached, access.intent, queue_, state_.threads);
        base = storage.base_in(memory_);
      }
    }
  }

  void commit(const Fence& done) {
    const Placement* placement = job_.placements.data();
    for (const Access& access : job_.accesses) {
      Storage& storage = *access.region.storage;
      const Footprint reached(access.region, placement++->rows);
      if (reached.empty()) continue;
      storage.commit(memory_, reached, access.intent, done);
      if (access.writes()) storage.set_suspects(reached, suspects_);
    }
  }

  Job& job_;
  const ExecutorState& state_;
  DeviceMemory& memory_;
  Queue& queue_;
  Piece piece_;
  Index capacity_ = capacity_of(memory_, state_, false);
  Index scratch_bytes_ = DeviceMemory::rounded(static_cast<Index>(job_.scratch_bytes(piece_.rows)));
  const Access* outcome_ = nullptr;
  bool all_ready_ = true;
  TriedLocks locks_;
  Allocation scratch_;
  Suspects suspects_;
};

}  // namespace

bool queue_resident_call(Job& job, const ExecutorState& state) {
  if (state.workers.size() > 1 || state.use_cpu || job.shape.size() == 0 ||
      job.accesses.size() > most_accesses)
    return false;
  ResidentCall call(job, state);
  if (!call.admit()) return false;
  call.queue();
  return true;
}

}  // namespace trine::detail
