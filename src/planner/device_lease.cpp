// Lending an Array to other CUDA code, which needs room on the device as a call does.
#include <trine/data/lease.hpp>
#include <trine/data/watch.hpp>

#include "planner/memory_pressure.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {

Lease::Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent, Where where)
    : intent_(intent), bytes_(bytes) {
  refuse_while_recording("asks for a device pointer", "use it between replays");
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
    storage->refuse_another_view(intent);
    storage->settle(all, Waiting::Yes);  // what other code makes of the data cannot be followed
    const MemoryBudget budget{capacity_of(*worker.memory, state, exclusive), own, state.threads,
                              exclusive};
    if (bytes > budget.capacity)
      throw_too_large("device pointer", describe(storage.get()), bytes, budget.capacity);
    if (exclusive && !storage->holds_just(*worker.memory, all.hull()))
      storage->spill(*worker.memory, state.threads);
    const bool may_grow = !exclusive && !storage->span_in(*worker.memory).contains(all.hull());
    storage->reserve(*worker.memory, {0, may_grow ? storage->capacity() : bytes}, budget,
                     *worker.queue);
    address_ = storage->base_in(*worker.memory);
    storage->prepare(*worker.memory, all, intent, *worker.queue, state.threads);
    storage->commit(*worker.memory, all, intent, worker.queue->latest());
    storage->count_lease(intent, 1, worker.memory);
  });
  storage_ = std::move(storage);
  memory_ = worker.memory;
  queue_ = worker.queue;
}

}  // namespace trine::detail
