// What an Array asks of its Storage.
#include <cstring>
#include <utility>

#include <trine/data/array.hpp>
#include <trine/data/lease.hpp>
#include <trine/data/watch.hpp>
#include <trine/launch/packing.hpp>
#include <trine/launch/saved_call.hpp>

#include "cpu/copy.hpp"
#include "cpu/threads.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {

std::shared_ptr<Storage> make_storage(const Shape& shape, Index element_bytes,
                                      std::size_t alignment, std::string_view label) {
  check_shape(label.empty() ? "Array" : ("Array " + quoted(label)).c_str(), shape, element_bytes);
  auto storage =
      std::make_shared<Storage>(shape.size() * element_bytes, alignment, std::string(label));
  note_new_storage(storage);
  return storage;
}

Where nearest_to(const Region& packed, Where where) {
  const bool on_host_alone =
      packed.storage != nullptr && packed.storage->plain_host(Intent::Read) != nullptr;
  return on_host_alone && where.mode() == Mode::ParallelGpu ? Where(Mode::SingleCpu) : where;
}

Where host_if_range(const Region& region, Where where) {
  const bool is_range = region.storage == nullptr && !region.on_device && !region.may_be_on_device;
  const bool is_free = where.mode() == Mode::ParallelGpu && interceptor() == nullptr;
  return is_range && is_free ? Where(Mode::SingleCpu) : where;
}

void skip_zeroing(Storage& storage) { storage.skip_zeroing(); }

std::string_view label_of(const Storage* storage) {
  return storage != nullptr ? storage->label() : std::string_view();
}

Lease::Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent)
    : storage_(std::move(storage)), intent_(intent), bytes_(bytes) {
  refuse_while_recording("opens a view of an Array, or copies one through the host",
                         "do that before record or between replays, or use fill or copy");
  if (!storage_) return;
  const Footprint all(Range{0, bytes});
  const std::scoped_lock lock(storage_->mutex);
  storage_->refuse_another_view(intent);
  storage_->fetch(all, "the host opened a view", threads_already_started());
  if (intent != Intent::Read) storage_->end_host_write(all);
  address_ = storage_->host();
  storage_->count_lease(intent, 1, nullptr);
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
    refuse_stale_slice("Array", region);
    region.storage->refuse_another_view(Intent::Read);
    region.storage->fetch(footprint, "it is copied to a new Array", threads_already_started());
    base = region.storage->host();
  }
  copy_elements(static_cast<std::byte*>(destination), region.packed(Strides::Nested), base, region,
                1);
}

}  // namespace trine::detail
