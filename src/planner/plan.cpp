#include "planner/plan.hpp"

#include <algorithm>
#include <cstdlib>

#include "checks/overlap.hpp"
#include "device/tuning.hpp"
#include "planner/memory_pressure.hpp"
#include "planner/steps.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

bool is_cut_with_the_call(const Access& access) {
  return access.reach == Reach::Own || access.reach == Reach::Mapped;
}

// Whether two devices could each write a share of this Array's rows. One that is strided may have
// other elements among the bytes that are tracked for a share.
bool can_be_shared_out(const Job& job, const Access& writer) {
  const Region& region = writer.region;
  if (!region.strided || region.storage == nullptr || region.size() == 0) return true;
  const Index row_bytes =
      only_rows(region, {region.rows().first, region.rows().first + 1}).hull().size();
  return std::abs(region.axes[0].stride) >= row_bytes &&
         std::ranges::none_of(job.accesses, [&](const Access& other) {
           return &other != &writer && other.writes() && other.region.storage == region.storage;
         });
}

// What the accesses allow of the cutting that the job asks for.
Cutting cutting_of(const Job& job) {
  Cutting cutting = job.cutting;
  for (const Access& access : job.accesses) {
    if (access.region.on_device && access.guides_cut) return Cutting::Never;
    if (access.region.on_device ||
        (access.writes() && (access.reach == Reach::Whole || !can_be_shared_out(job, access)))) {
      cutting = std::max(cutting, Cutting::OneMemory);
    }
  }
  return cutting;
}

// Before the room on the devices is known.
Path first_path(const Access& access, Cutting cutting) {
  const Region& region = access.region;
  if (region.size() == 0) return Path::Skipped;
  if (region.on_device) return Path::Direct;
  if (region.storage != nullptr) return Path::Resident;
  if (access.reach == Reach::Outcome) return Path::Skipped;
  // Every piece would upload a row that is broadcast.
  const bool rows_differ = region.axes[0].stride != 0;
  return is_cut_with_the_call(access) && rows_differ && cutting != Cutting::Never ? Path::Staged
                                                                                  : Path::Resident;
}

}  // namespace

bool is_held_on_device(const Job& job, const Access& access) {
  return first_path(access, cutting_of(job)) == Path::Resident;
}

Range mapped_rows(const Access& access, const Access* guide, Range rows) {
  const Range all = access.region.rows();
  const Range some = intersection(access.rows_for(access, guide, rows), all);
  return some.empty() ? Range{all.first, all.first} : some;
}

Plan::Plan(Job& planned, const ExecutorState& executor, bool exclusive)
    : job(planned), state(executor), exclusive_(exclusive), cutting_(cutting_of(planned)) {
  lock_arrays();
  list_operands();
  if (job.shape.size() == 0) return;
  cut_shards(cutting_ >= Cutting::OneMemory);
  choose_paths();
}

void Plan::lock_arrays() {
  storages_.reserve(job.accesses.size());
  for (const Access& access : job.accesses) {
    if (access.region.storage != nullptr) storages_.push_back(access.region.storage);
  }
  // Every call locks in the order of addresses.
  std::ranges::sort(storages_);
  storages_.erase(std::unique(storages_.begin(), storages_.end()), storages_.end());
  locks_.reserve(storages_.size());
  for (Storage* storage : storages_) locks_.emplace_back(storage->mutex);
}

void Plan::list_operands() {
  operands.reserve(job.accesses.size());
  const bool all_differ = storages_.size() == job.accesses.size();
  for (Access& access : job.accesses) {
    const Region& region = access.region;
    access.contents = nullptr;
    if (region.storage != nullptr) refuse_live_view(job, access);
    const auto same =
        all_differ ? operands.end() : std::ranges::find_if(operands, [&](const Operand& earlier) {
          return earlier.access.region.storage == region.storage &&
                 are_same_data(job, earlier.access, access);
        });
    Operand operand{access,
                    job.guide_of(access),
                    first_path(access, cutting_),
                    region.storage,
                    static_cast<std::size_t>(same - operands.begin()),
                    access.intent,
                    access.strides};
    if (same != operands.end()) {
      same->staged_strides = std::max(same->staged_strides, access.strides);
      if (same->staged_intent != access.intent) same->staged_intent = Intent::ReadWrite;
      // Two ranges of the user's may be the same data and still count from different bases.
      access.region = same->access.region;
      operand.path = same->path;
      operand.storage = same->storage;
    } else if (operand.path == Path::Resident && region.storage == nullptr) {
      user_storages_.push_back(
          std::make_shared<Storage>(region.base, Footprint(region).hull().last));
      operand.storage = storages_.emplace_back(user_storages_.back().get());
      user_locks_.emplace_back(operand.storage->mutex);
    }
    operands.push_back(operand);
  }
}

// The cuts follow the parent of an Array, so that its rows keep their device when a call takes a
// slice of it.
void Plan::cut_shards(bool one_memory) {
  const auto anchor = std::ranges::find_if(job.accesses, [](const Access& access) {
    return access.reach == Reach::Own && access.region.storage != nullptr;
  });
  const Index rows = all_rows().last;
  const Index span = anchor != job.accesses.end() ? anchor->region.axes[0].parent_extent : rows;
  const Index origin = anchor != job.accesses.end() ? anchor->region.rows().first : 0;
  const Index count = one_memory ? 1 : std::ssize(state.workers);
  shards.reserve(static_cast<std::size_t>(count));
  Index first = 0;
  for (Index i = 1; i <= count; ++i) {
    const Index even =
        std::clamp(span / count * i + std::min(span % count, i) - origin, first, rows);
    const Index last = i == count || even == rows ? rows : even - even % job.row_multiple;
    if (last == first) continue;
    const Worker& worker = state.workers[static_cast<std::size_t>(i - 1)];
    const Index capacity = capacity_of(*worker.memory, state, exclusive_);
    shards.push_back({worker, {first, last}, {capacity, storages_, state.threads, exclusive_}});
    first = last;
  }
}

void Plan::choose_paths() {
  if (shards.size() > 1) expect_several_pieces();
  with_cpu = cpu_can_help();
  pipelined = with_cpu || needs_staging();
  if (pipelined && cutting_ != Cutting::Never) {
    expect_several_pieces();
    stage_arrays_beyond(room_for_arrays());
  }
  for (Shard& shard : shards) measure_spare_bytes(shard);
}

// The host then combines the outcome, and reads the offsets that tell where to cut.
void Plan::expect_several_pieces() {
  for (Operand& operand : operands) {
    if (operand.access.reach == Reach::Outcome) operand.path = Path::Skipped;
  }
  for (Access& access : job.accesses) {
    if (!access.guides_cut) continue;
    Storage* storage = access.region.storage;
    if (storage != nullptr)
      storage->fetch(Footprint(access.region), "it tells where to cut", state.threads);
    access.contents = storage != nullptr ? storage->host() : access.region.base;
  }
}

bool Plan::needs_staging() const {
  return std::ranges::count(operands, Path::Staged, &Operand::path) > 0 ||
         std::ranges::any_of(shards, [&](const Shard& shard) {
           return resident_bytes(shard) + scratch_for(shard.rows) > shard.budget.capacity;
         });
}

// What a pipeline leaves of the smallest memory.
Index Plan::room_for_arrays() const {
  if (with_cpu || exclusive_) return 0;
  Index capacity = shards.front().budget.capacity;
  for (const Shard& shard : shards) capacity = std::min(capacity, shard.budget.capacity);
  return capacity -
         std::min(device_tuning::pieces_in_flight * device_tuning::staging_bytes, capacity / 2);
}

// Keeps the smallest Arrays resident, as far as the room goes.
void Plan::stage_arrays_beyond(Index room) {
  std::ranges::sort(storages_, {}, [&](const Storage* storage) {
    return std::pair(!must_stay(*storage), bytes_of(*storage));
  });
  for (Storage* storage : storages_) {
    room -= bytes_of(*storage);
    if (room >= 0 || must_stay(*storage)) continue;
    for (Operand& operand : operands) {
      if (operand.storage == storage && operand.path == Path::Resident) operand.path = Path::Staged;
    }
  }
}

void Plan::measure_spare_bytes(Shard& shard) const {
  const Index needed =
      resident_bytes(shard) + (cutting_ == Cutting::Never ? scratch_for(shard.rows) : 0);
  shard.spare_bytes = shard.budget.capacity - needed;
  if (shard.spare_bytes >= 0) return;
  const Operand& largest = *std::ranges::max_element(operands, {}, [&](const Operand& operand) {
    return operand.path == Path::Resident ? operand.footprint(shard.rows).bytes() : 0;
  });
  throw_out_of_memory(
      fmt::format("{}, of {} bytes, cannot be cut into pieces, so the call",
                  describe_argument(largest.access.position, largest.access.region.storage),
                  largest.footprint(shard.rows).bytes()),
      needed, shard.budget.capacity);
}

// Data that is already on a device is left there: the CPU could not make up for moving it.
bool Plan::cpu_can_help() const {
  if (!state.use_cpu || cutting_ != Cutting::Anywhere) return false;
  return std::ranges::none_of(operands, [&](const Operand& operand) {
    if (operand.path != Path::Resident || !is_cut_with_the_call(operand.access)) return false;
    const auto is_there = [&](const Shard& shard) {
      return !operand.storage->span_in(*shard.worker.memory).empty();
    };
    return std::ranges::any_of(shards, is_there) ||
           (operand.access.writes() && must_stay(*operand.storage));
  });
}

bool Plan::must_stay(const Storage& storage) const {
  return std::ranges::any_of(operands, [&](const Operand& operand) {
    return operand.storage == &storage && operand.access.reach == Reach::Whole;
  });
}

Range Plan::span_of(const Storage& storage, const Shard& shard) const {
  Range span;
  for (const Operand& operand : operands) {
    if (operand.storage == &storage && operand.path == Path::Resident) {
      span = hull(span, operand.footprint(shard.rows).hull());
    }
  }
  return span;
}

// The most that it needs in any one memory.
Index Plan::bytes_of(const Storage& storage) const {
  Index bytes = 0;
  for (const Shard& shard : shards) bytes = std::max(bytes, span_of(storage, shard).size());
  return DeviceMemory::rounded(bytes);
}

Index Plan::resident_bytes(const Shard& shard) const {
  Index bytes = 0;
  for (const Storage* storage : storages_)
    bytes += DeviceMemory::rounded(span_of(*storage, shard).size());
  return bytes;
}

Index Plan::scratch_for(Range rows) const {
  return DeviceMemory::rounded(static_cast<Index>(job.scratch_bytes(rows)));
}

void Plan::throw_out_of_memory(std::string_view subject, Index bytes, Index capacity) const {
  if (!exclusive_) throw OutOfDeviceMemory{bytes};
  throw_too_large(job.verb, subject, bytes, capacity);
}

void Plan::reserve() {
  for (const Shard& shard : shards) {
    make_room(shard);
    allocate_resident(shard);
  }
}

void Plan::make_room(const Shard& shard) {
  DeviceMemory& memory = *shard.worker.memory;
  if (exclusive_ || pipelined) {
    for (Storage* storage : storages_) {
      const Range span = span_of(*storage, shard);
      const bool in_the_way = exclusive_ ? !storage->holds_just(memory, span) : span.empty();
      if (in_the_way) storage->spill(memory, state.threads);
    }
  }
  if (memory.held_bytes() > shard.budget.capacity) memory.shrink_to(shard.budget);
}

// On one device an Array is allocated whole if it fits, so that its other slices find it there.
void Plan::allocate_resident(const Shard& shard) {
  DeviceMemory& memory = *shard.worker.memory;
  const bool may_grow = shards.size() == 1 && !exclusive_ && !pipelined;
  Index slack = may_grow ? shard.spare_bytes - scratch_for(shard.rows) : 0;
  for (Storage* storage : storages_) {
    Range span = span_of(*storage, shard);
    if (span.empty()) continue;
    const Index rest =
        DeviceMemory::rounded(storage->capacity()) - DeviceMemory::rounded(span.size());
    if (rest <= slack && storage->is_array() && !storage->span_in(memory).contains(span)) {
      slack -= rest;
      span = {0, storage->capacity()};
    }
    storage->reserve(memory, span, shard.budget, *shard.worker.queue);
  }
}

template <class Visit>
void Plan::for_each_resident(const Shard& shard, const Visit& visit) const {
  for (const Operand& operand : operands) {
    if (operand.path != Path::Resident) continue;
    const Footprint footprint = operand.footprint(shard.rows);
    if (!footprint.empty()) visit(*operand.storage, footprint, operand.access.intent);
  }
}

void Plan::prepare(Suspects& suspects) {
  for (const Shard& shard : shards) {
    for_each_resident(shard, [&](Storage& storage, const Footprint& footprint, Intent intent) {
      storage.settle(footprint, pipelined ? Waiting::Yes : Waiting::No,
                     intent != Intent::Write ? &suspects : nullptr);
      storage.prepare(*shard.worker.memory, footprint, intent, *shard.worker.queue, state.threads);
    });
  }
}

void Plan::place(const Shard& shard, Range rows, std::span<Placement> placements) const {
  for (std::size_t i = 0; i < operands.size(); ++i) {
    const Operand& operand = operands[i];
    std::byte* base = operand.path == Path::Direct ? operand.access.region.base : nullptr;
    if (operand.path == Path::Resident) base = operand.storage->base_in(*shard.worker.memory);
    placements[i] = {base, operand.reach(rows)};
  }
}

void Plan::commit(const Shard& shard, const Fence& fence) {
  for_each_resident(shard, [&](Storage& storage, const Footprint& footprint, Intent intent) {
    storage.commit(*shard.worker.memory, footprint, intent, fence);
  });
}

void Plan::set_suspects(const Suspects& suspects) {
  for (const Access& access : job.accesses) {
    if (access.writes() && access.region.storage != nullptr)
      access.region.storage->set_suspects(Footprint(access.region), suspects);
  }
}

void Plan::return_results() {
  for (const Operand& operand : operands) {
    const Access& access = operand.access;
    if (operand.path == Path::Resident && access.region.storage == nullptr && access.writes()) {
      operand.storage->fetch(Footprint(access.region), "a result returns to the user's memory",
                             state.threads);
    }
  }
}

const Operand* Plan::device_outcome() const {
  const auto found = std::ranges::find_if(operands, [](const Operand& operand) {
    return operand.access.reach == Reach::Outcome && operand.path != Path::Skipped;
  });
  return found != operands.end() && !shards.empty() ? &*found : nullptr;
}

}  // namespace trine::detail
