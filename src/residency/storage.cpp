#include "residency/storage.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include <trine/data/array.hpp>

#include "cpu/threads.hpp"
#include "device/staging.hpp"
#include "residency/host_cache.hpp"
#include "runtime/message.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

// Adds the next interval, joining it to the last runs where it continues them.
void append(std::vector<Runs>& all, Range interval) {
  if (!all.empty()) {
    Runs& last = all.back();
    if (last.count == 1 && last.hull().last == interval.first) {
      last.bytes += interval.size();
      return;
    }
    if (last.count == 1 && last.bytes == interval.size())
      last.stride = interval.first - last.offset;
    if (last.bytes == interval.size() && last.offset + last.count * last.stride == interval.first) {
      ++last.count;
      return;
    }
  }
  all.push_back({interval.first, interval.size()});
}

Range hull_of(std::span<const Runs> runs) { return {runs.front().offset, runs.back().hull().last}; }

Index total_of(std::span<const Runs> all) {
  Index total = 0;
  for (const Runs& runs : all) total += runs.total();
  return total;
}

void zero_runs(std::byte* base, std::span<const Runs> all) {
  for (const Runs& runs : all) {
    for (Index i = 0; i < runs.count; ++i)
      std::memset(base + runs.offset + i * runs.stride, 0, static_cast<std::size_t>(runs.bytes));
  }
}

constexpr std::size_t most_replicas = 63;

}  // namespace

TRINE_INLINE void Storage::Replica::note(const Use& use) {
  if (use.fence.queue == nullptr) return;
  for (Use& old : uses) {
    if (old.fence.queue == use.fence.queue && old.writes == use.writes) {
      const bool keeps_old = !use.bytes.contains(old.bytes) && !old.fence.known_done();
      old.bytes = keeps_old ? hull(old.bytes, use.bytes) : use.bytes;
      old.fence = use.fence;
      return;
    }
  }
  std::erase_if(uses, [](const Use& old) { return old.fence.known_done(); });
  uses.push_back(use);
}

template <class Visit>
void Storage::Replica::visit_conflicts(Range bytes, bool writes, const Visit& visit) const {
  for (const Fence& fence : allocation.pending) visit(fence);
  for (const Use& use : uses) {
    if ((writes || use.writes) && !intersection(use.bytes, bytes).empty()) visit(use.fence);
  }
}

ProfileClock::time_point Storage::Replica::download_to(std::byte* host_base,
                                                       std::span<const Runs> runs,
                                                       int threads) const {
  visit_conflicts(hull_of(runs), false, [](const Fence& fence) { fence.wait(); });
  const auto start = profile_now();
  download({memory.device(), base(), host_base, {}, threads}, runs);
  return start;
}

Allocation Storage::Replica::take_allocation() {
  for (const Use& use : uses) allocation.note(use.fence);
  uses.clear();
  return std::move(allocation);
}

Storage::Storage(Index bytes, std::size_t alignment, std::string label)
    : label_(std::move(label)), bytes_(bytes), alignment_(alignment), validity_(bytes, host_copy) {}

Storage::Storage(std::byte* host, Index bytes)
    : bytes_(bytes),
      is_array_(false),
      host_(host),
      host_is_zeros_(false),
      validity_(bytes, host_copy) {}

Storage::~Storage() {
  if (is_profiled) profile_array_end(this);
  cache_buffer(std::move(buffer_));
  for (Replica& replica : replicas_) {
    replica.take_allocation();  // first, since a call that lacks room waits for the entry to go
    replica.memory.remove_resident(replica.entry);
  }
}

bool Storage::conflicts_with_lease(Intent intent) const {
  return write_leases_ > 0 || (intent != Intent::Read && read_leases_ > 0);
}

void Storage::refuse_another_view(Intent intent) const {
  if (!conflicts_with_lease(intent)) return;
  raise(ErrorCode::Busy, "{} cannot be {} while another view of it is live", describe(this),
        intent == Intent::Read ? "read" : "written");
}

void Storage::count_lease(Intent intent, int change, DeviceMemory* memory) {
  (intent == Intent::Read ? read_leases_ : write_leases_) += change;
  if (memory != nullptr) replica_in(*memory)->leases += change;
  refresh_plain_host();
}

void Storage::adopt(std::byte* host, std::shared_ptr<void> owner) {
  host_ = host;
  adopted_ = std::move(owner);
  note_host_written();
  refresh_plain_host();
}

void Storage::allocate_host(Contents contents, int threads) {
  buffer_ = take_buffer(static_cast<std::size_t>(capacity_), alignment_, contents, threads);
  host_ = buffer_.data();
  if (host_ == nullptr) {
    raise(ErrorCode::OutOfMemory, "the host has no room for the {} bytes of {}", bytes_,
          describe(this));
  }
}

std::byte* Storage::host(int threads) {
  if (host_ == nullptr) {
    allocate_host(zeroed_ ? Contents::Zeros : Contents::Unspecified, threads);
    refresh_plain_host();
  }
  return host_;
}

std::byte* Storage::host_to_overwrite() {
  if (host_ == nullptr) {
    allocate_host(Contents::Unspecified, 1);
    owes_zeros_ = zeroed_;
  }
  note_host_written();
  return host_;
}

void Storage::abandon_overwrite(int threads) {
  if (std::exchange(owes_zeros_, false)) zero_bytes(threads, host_, bytes_);
  refresh_plain_host();
}

void Storage::fetch(const Footprint& footprint, const char* why, int threads) {
  settle(footprint, Waiting::Yes);
  const std::vector<Missing> parts = missing(footprint, host_copy);
  Index fetched = 0;
  for (const Missing& part : parts) fetched += total_of(part.runs);
  if (host_ == nullptr && fetched > 0 && fetched == bytes_)
    allocate_host(Contents::Unspecified, threads);
  host(threads);
  for (const Missing& part : parts) {
    if (part.source == zeros_copy) {
      zero_runs(host_, part.runs);
    } else {
      download_from(replica_with(part.source), part.runs, why, threads);
    }
  }
  validity_.update(footprint, ~zeros_copy, host_copy);
}

void Storage::copy_out(const Footprint& footprint, std::byte* base) {
  settle(footprint, Waiting::Yes);
  if (host_ != nullptr) copy_on_host(base, host_, footprint.runs(), 1);
  for (const Missing& part : missing(footprint, host_copy)) {
    if (part.source == zeros_copy) {
      zero_runs(base, part.runs);
    } else {
      replica_with(part.source).download_to(base, part.runs, 1);
    }
  }
}

void Storage::begin_host_write(const Footprint& footprint) {
  note_host_written();
  validity_.update(footprint, host_copy, 0);
  refresh_plain_host();
}

void Storage::end_host_write(const Footprint& footprint) {
  note_host_written();
  owes_zeros_ = false;
  settle(footprint, Waiting::No);
  validity_.update(footprint, 0, host_copy);
  set_suspects(footprint, {});
  refresh_plain_host();
}

void Storage::mark_incomplete(const Footprint& footprint, const FailedLaunch* cause) {
  validity_.update(footprint, 0, 0);
  cause_ = cause;
  refresh_plain_host();
}

bool Storage::settle(const Footprint& footprint, Waiting waiting, Suspects* unsettled) {
  bool any_settled = false;
  bool any_failed = false;
  for (SuspectWrite& write : suspect_writes_) {
    if (!write.footprint.intersects(footprint)) continue;
    if (const FailedLaunch* failed = write.suspects.settle(waiting)) {
      mark_incomplete(write.footprint, failed);
      write.suspects = {};
      any_failed = true;
    }
    if (unsettled != nullptr) unsettled->add(write.suspects);
    any_settled = any_settled || write.suspects.empty();
  }
  if (!any_settled) return false;
  std::erase_if(suspect_writes_, [](const SuspectWrite& write) { return write.suspects.empty(); });
  refresh_plain_host();
  return any_failed;
}

void Storage::set_suspects(const Footprint& footprint, const Suspects& suspects) {
  if (suspect_writes_.empty() && suspects.empty()) return;
  if (suspect_writes_.size() == 1 && suspect_writes_[0].footprint == footprint &&
      !suspects.empty()) {
    suspect_writes_[0].suspects = suspects;  // in the memory that it has
    return;
  }
  std::erase_if(suspect_writes_,
                [&](const SuspectWrite& old) { return footprint.surely_covers(old.footprint); });
  if (!suspects.empty() && !footprint.empty()) suspect_writes_.push_back({footprint, suspects});
  // Each call walks the list, so it is kept short.
  if (suspect_writes_.size() > fault_slots) settle(Footprint(Range{0, bytes_}), Waiting::Yes);
  refresh_plain_host();
}

Range Storage::span_in(const DeviceMemory& memory) const {
  for (const Replica& replica : replicas_) {
    if (&replica.memory == &memory) return replica.span;
  }
  return {};
}

bool Storage::holds_just(const DeviceMemory& memory, Range span) {
  const Replica* replica = replica_in(memory);
  return replica == nullptr || (replica->span == span &&
                                replica->allocation.bytes() == DeviceMemory::rounded(span.size()));
}

std::byte* Storage::base_in(const DeviceMemory& memory) {
  const Replica* replica = replica_in(memory);
  return replica != nullptr ? replica->base() : nullptr;
}

std::byte* Storage::ready_base(const DeviceMemory& memory, const Queue& queue) const {
  if (replicas_.empty() || read_leases_ + write_leases_ > 0) return nullptr;
  const Replica& replica = replicas_.front();
  if (&replica.memory != &memory || !replica.span.contains(Range{0, bytes_}) ||
      !validity_.is_whole_in(replica.copy))
    return nullptr;
  for (const Fence& fence : replica.allocation.pending) {
    if (!queue.follows(fence)) return nullptr;
  }
  for (const Use& use : replica.uses) {
    if (!queue.follows(use.fence)) return nullptr;
  }
  return replica.base();
}

void Storage::reserve(DeviceMemory& memory, Range span, const MemoryBudget& budget, Queue& queue) {
  Replica* replica = replica_in(memory);
  if (replica != nullptr) {
    memory.touch(replica->entry);
    if (replica->span.contains(span)) return;
    // A lent allocation cannot move.
    if (replica->leases > 0) throw OutOfDeviceMemory{span.size()};
    span = hull(span, replica->span);
  }
  Allocation allocation = memory.allocate(span.size(), budget, &queue);
  if (replica == nullptr) {
    CopyMask taken = host_copy | zeros_copy;
    for (const Replica& other : replicas_) taken |= other.copy;
    if (replicas_.size() == most_replicas)
      fail(ErrorCode::InvalidArgument, "an Array can be in at most 63 device memories");
    replicas_.push_back({memory, ~taken & (taken + 1), memory.add_resident(weak_from_this()),
                         std::move(allocation), span});
    refresh_plain_host();
    return;
  }
  // The replica grows: what it holds moves to the larger allocation.
  for (const Fence& fence : allocation.pending) queue.order_after(fence);
  replica->visit_conflicts(replica->span, false,
                           [&](const Fence& fence) { queue.order_after(fence); });
  const Range old = replica->span;
  memory.device().copy(queue.stream(), allocation.data() - span.first, replica->base(),
                       {old.first, old.size()});
  const Fence moved = queue.mark();
  replica->note({old, false, moved});
  replica->take_allocation();
  replica->allocation = std::move(allocation);
  replica->span = span;
  replica->note({old, true, moved});
}

void Storage::prepare(DeviceMemory& memory, const Footprint& footprint, Intent intent, Queue& queue,
                      int threads) {
  Replica& replica = *replica_in(memory);
  if (intent != Intent::Write) {
    for (const Missing& part : missing(footprint, replica.copy))
      supply(replica, part, queue, threads);
    validity_.update(footprint, ~zeros_copy, replica.copy);
  }
  replica.visit_conflicts(footprint.hull(), intent != Intent::Read,
                          [&](const Fence& fence) { queue.order_after(fence); });
}

void Storage::commit(DeviceMemory& memory, const Footprint& footprint, Intent intent,
                     const Fence& fence) {
  Replica& replica = *replica_in(memory);
  if (intent != Intent::Read) validity_.update(footprint, 0, replica.copy);
  replica.note({footprint.hull(), intent != Intent::Read, fence});
}

bool Storage::spill(DeviceMemory& memory, int threads) {
  Replica* replica = replica_in(memory);
  if (replica == nullptr || replica->leases > 0) return false;
  const Footprint span(intersection(replica->span, {0, bytes_}));
  std::vector<Runs> only_here;
  validity_.visit_missing(span, host_copy, [&](Range part, CopyMask copies) {
    if (copies == replica->copy) append(only_here, part);
  });
  if (!only_here.empty()) download_from(*replica, only_here, "spilled to make room", threads);
  validity_.replace(replica->copy, host_copy);
  memory.remove_resident(replica->entry);
  replica->take_allocation();
  replicas_.remove_if([&](const Replica& each) { return &each == replica; });
  refresh_plain_host();
  return true;
}

Storage::Replica& Storage::replica_with(CopyMask copy) {
  return *std::ranges::find(replicas_, copy, &Replica::copy);
}

// A device's copy is quicker to reach than the host's, and zeros need not be copied at all.
CopyMask Storage::source_among(CopyMask copies) const {
  if (copies == 0) {
    if (cause_ != nullptr) cause_->raise_for(describe(this));
    raise(ErrorCode::Incomplete,
          "{} was left incomplete by a call that failed; write it again with out()",
          describe(this));
  }
  if ((copies & host_copy) != 0 && (host_is_zeros_ || host_ == nullptr)) return zeros_copy;
  const CopyMask others = copies & ~host_copy;
  return others != 0 ? others & -others : host_copy;
}

std::vector<Storage::Missing> Storage::missing(const Footprint& footprint, CopyMask copy) {
  if (footprint.empty()) return {};
  if (const std::optional<CopyMask> copies = validity_.throughout(footprint.hull())) {
    if ((*copies & copy) != 0) return {};
    return {{source_among(*copies), footprint.runs()}};
  }
  std::vector<Missing> result;
  validity_.visit_missing(footprint, copy, [&](Range part, CopyMask copies) {
    const CopyMask source = source_among(copies);
    auto entry = std::ranges::find(result, source, &Missing::source);
    if (entry == result.end()) entry = result.insert(entry, {source, {}});
    append(entry->runs, part);
  });
  return result;
}

void Storage::download_from(Replica& source, std::span<const Runs> runs, const char* why,
                            int threads) {
  std::byte* const target = host(threads);
  note_host_written();
  const auto start = source.download_to(target, runs, threads);
  note_transfer(this, why, Direction::ToHost, total_of(runs), start);
}

void Storage::supply(Replica& target, const Missing& missing, Queue& queue, int threads) {
  constexpr const char* why = "a GPU call reads it";
  Device& device = target.memory.device();
  const Range bytes = hull_of(missing.runs);
  std::vector<Fence> conflicts;
  const auto add_conflict = [&](const Fence& fence) { conflicts.push_back(fence); };
  target.visit_conflicts(bytes, true, add_conflict);

  if (missing.source == host_copy) {
    const auto start = profile_now();
    upload({device, target.base(), host_, conflicts, threads}, missing.runs, [&](Fence fence) {
      target.note({bytes, true, fence});
    });
    note_transfer(this, why, Direction::ToDevice, total_of(missing.runs), start);
    return;
  }
  Replica* source = missing.source != zeros_copy ? &replica_with(missing.source) : nullptr;
  if (source != nullptr) {
    source->visit_conflicts(bytes, false, add_conflict);
    device.enable_peer_access(source->memory.device());
    source->memory.device().enable_peer_access(device);
  }
  for (const Fence& fence : conflicts) queue.order_after(fence);
  for (const Runs& runs : missing.runs) {
    if (source != nullptr) {
      device.copy(queue.stream(), target.base(), source->base(), runs);
    } else {
      device.zero(queue.stream(), target.base(), runs);
    }
    const Fence fence = queue.mark();
    target.note({runs.hull(), true, fence});
    if (source != nullptr) source->note({runs.hull(), false, fence});
  }
  if (source != nullptr)
    note_transfer(this, why, Direction::BetweenDevices, total_of(missing.runs));
}

void Storage::refresh_plain_host() {
  const bool plain = replicas_.empty() && suspect_writes_.empty() &&
                     read_leases_ + write_leases_ == 0 && validity_.is_everywhere(host_copy);
  plain_host_.store(plain ? host_ : nullptr, std::memory_order_release);
}

Index array_bytes_of(const Storage& storage) {
  storage.is_profiled = true;
  return storage.is_array() ? storage.bytes() : 0;
}

void adopt(Storage& storage, void* host, std::shared_ptr<void> owner) {
  storage.adopt(static_cast<std::byte*>(host), std::move(owner));
}

}  // namespace trine::detail
