// What an Array asks of its Storage.
#include <cstring>
#include <utility>

#include <trine/data/array.hpp>
#include <trine/data/lease.hpp>

#include "cpu/threads.hpp"
#include "planner/executor.hpp"
#include "planner/memory_pressure.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

void refuse_conflict(const Storage& storage, Intent intent) {
  if (storage.conflicts_with_lease(intent)) {
    raise(ErrorCode::Busy, "{} cannot be {} while another view of it is live", describe(&storage),
          intent == Intent::Read ? "read" : "written");
  }
}

}  // namespace

std::shared_ptr<Storage> make_storage(const Shape& shape, Index element_bytes,
                                      std::size_t alignment, std::string_view label) {
  check_shape(label.empty() ? "Array" : ("Array " + quoted(label)).c_str(), shape, element_bytes);
  return std::make_shared<Storage>(shape.size() * element_bytes, alignment, std::string(label));
}

void skip_zeroing(Storage& storage) { storage.skip_zeroing(); }

std::string_view label_of(const Storage* storage) {
  return storage != nullptr ? storage->label() : std::string_view();
}

Lease::Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent)
    : storage_(std::move(storage)), intent_(intent), bytes_(bytes) {
  if (!storage_) return;
  const Footprint all(Range{0, bytes});
  const std::scoped_lock lock(storage_->mutex);
  refuse_conflict(*storage_, intent);
  storage_->fetch(all, "the host opened a view", threads_already_started());
  if (intent != Intent::Read) storage_->end_host_write(all);
  address_ = storage_->host();
  storage_->count_lease(intent, 1, nullptr);
}

Lease::Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent, Where where)
    : intent_(intent), bytes_(bytes) {
  if (where.mode() != Mode::ParallelGpu) {
    raise(ErrorCode::InvalidArgument, "a device pointer needs parallel-gpu, not {}",
          to_string(where.mode()));
  }
  const ExecutorState& state = ExecutorAccess::state(where);
  const Worker& worker = state.workers.front();
  stream_ = worker.queue->stream();
  device_ = worker.queue->device().ordinal();
  worker.queue->refuse_capture("device pointer");
  if (bytes == 0) return;
  const Footprint all(Range{0, bytes});
  Storage* const own[] = {storage.get()};
  with_memory_retry([&](bool exclusive) {
    const std::scoped_lock lock(storage->mutex);
    refuse_conflict(*storage, intent);
    storage->settle(all, Waiting::Yes);  // what other code makes of the data cannot be followed
    const MemoryBudget budget{capacity_of(*worker.memory, state, exclusive), own, state.threads,
                              exclusive};
    if (bytes > budget.capacity)
      throw_too_large("device pointer", describe(storage.get()), bytes, budget.capacity);
    if (exclusive && !storage->span_in(*worker.memory).contains(all.hull()))
      storage->spill(*worker.memory, state.threads);
    storage->reserve(*worker.memory, all.hull(), budget, *worker.queue);
    address_ = storage->base_in(*worker.memory);
    storage->prepare(*worker.memory, all, intent, *worker.queue, state.threads);
    storage->commit(*worker.memory, all, intent, worker.queue->latest());
    storage->count_lease(intent, 1, worker.memory);
  });
  storage_ = std::move(storage);
  memory_ = worker.memory;
  queue_ = worker.queue;
}

Lease::~Lease() {
  if (!storage_) return;
  const std::scoped_lock lock(storage_->mutex);
  storage_->count_lease(intent_, -1, memory_);
  if (memory_ == nullptr) return;
  const Footprint all(Range{0, bytes_});
  try {
    storage_->commit(*memory_, all, intent_,
                     queue_->is_capturing() ? queue_->latest() : queue_->mark());
  } catch (const Error&) {
    if (intent_ != Intent::Read) storage_->mark_incomplete(all);
  }
}

void copy_to_host(const Region& region, void* destination) {
  if (region.on_device) {
    fail(ErrorCode::InvalidArgument,
         "Array: a device_span cannot be copied through the host; use trine::copy");
  }
  const Footprint footprint(region);
  if (footprint.empty()) return;
  const std::byte* base = region.base;
  if (region.storage != nullptr) {
    const std::scoped_lock lock(region.storage->mutex);
    refuse_conflict(*region.storage, Intent::Read);
    region.storage->fetch(footprint, "it is copied to a new Array", threads_already_started());
    base = region.storage->host();
  }
  auto* next = static_cast<std::byte*>(destination);
  for (Index i = 0; i < footprint.interval_count(); ++i) {
    const Range interval = footprint.interval(i);
    std::memcpy(next, base + interval.first, static_cast<std::size_t>(interval.size()));
    next += interval.size();
  }
}

}  // namespace trine::detail
