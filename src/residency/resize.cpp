// Changing the size of an Array.
#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include <trine/data/lease.hpp>
#include <trine/data/resize.hpp>
#include <trine/data/watch.hpp>

#include "residency/host_cache.hpp"
#include "residency/storage.hpp"
#include "runtime/message.hpp"

namespace trine::detail {

void Storage::refuse_resize(const char* verb) const {
  if (conflicts_with_lease(Intent::Write)) {
    raise(ErrorCode::Busy, "{}: {} cannot change its size while it is viewed or lent", verb,
          describe(this));
  }
  if (recordings > 0) {
    raise(ErrorCode::Busy, "{}: {} cannot change its size while a Recording uses it", verb,
          describe(this));
  }
}

void Storage::grow_host(Index capacity) {
  HostBuffer larger =
      take_buffer(static_cast<std::size_t>(capacity), alignment_, Contents::Unspecified, 1);
  if (larger.data() == nullptr) {
    raise(ErrorCode::OutOfMemory, "the host has no room for {} to grow to {} bytes", describe(this),
          capacity);
  }
  if (validity_.is_anywhere_in(host_copy))
    std::memcpy(larger.data(), host_, static_cast<std::size_t>(bytes_));
  host_ = larger.data();
  cache_buffer(std::exchange(buffer_, std::move(larger)));
  adopted_.reset();
}

// A device's allocation grows when a call next needs it to.
void Storage::resize(Index bytes) {
  const Range added{bytes_, bytes};
  if (bytes > capacity_) {
    const Index room = std::numeric_limits<Index>::max() / 2;
    const Index capacity = std::max(bytes, capacity_ < room ? capacity_ + capacity_ / 2 : 0);
    if (host_ != nullptr) grow_host(capacity);
    capacity_ = capacity;
  }
  has_shrunk_ = has_shrunk_ || bytes < bytes_;
  zeroed_ = zeroed_ || !added.empty();
  const bool is_on_host = host_ != nullptr && replicas_.empty();
  if (is_on_host && !added.empty())
    std::memset(host_ + added.first, 0, static_cast<std::size_t>(added.size()));
  validity_.resize(bytes, is_on_host || host_ == nullptr ? host_copy : zeros_copy);
  bytes_ = bytes;
  forget_suspects_beyond_end();
  refresh_plain_host();
}

// What a launch in doubt wrote there is gone, so its failure must not spoil later contents.
void Storage::forget_suspects_beyond_end() {
  const auto reaches_beyond = [&](const SuspectWrite& write) {
    return write.footprint.hull().last > bytes_;
  };
  for (auto write = std::ranges::find_if(suspect_writes_, reaches_beyond);
       write != suspect_writes_.end();
       write = std::ranges::find_if(suspect_writes_, reaches_beyond))
    settle(Footprint(write->footprint), Waiting::Yes);
}

void check_resizable(const char* verb, Storage* storage) {
  refuse_while_recording("changes the size of an Array", "do that between replays");
  if (storage == nullptr) return;
  const std::scoped_lock lock(storage->mutex);
  storage->refuse_resize(verb);
}

void resize_array(const char* verb, const Resizable& array, Index rows) {
  check_resizable(verb, array.storage->get());
  Shape shape = *array.shape;
  shape.extents[0] = rows;
  check_shape(verb, shape, array.element_bytes);
  if (Storage* storage = array.storage->get()) {
    const std::scoped_lock lock(storage->mutex);
    storage->resize(shape.size() * array.element_bytes);
  } else {
    *array.storage = make_storage(shape, array.element_bytes, array.alignment, {});
  }
  *array.shape = shape;
}

void check_erasable(std::span<const Region* const> arrays) {
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    Storage* storage = arrays[i]->storage;
    check_resizable("erase_if", storage);
    if (storage != nullptr && std::ranges::count(arrays.first(i), storage, &Region::storage) > 0)
      raise(ErrorCode::Overlap, "erase_if: {} is given twice", describe(storage));
  }
}

void refuse_as_array(const char* verb, int position) {
  raise(ErrorCode::InvalidArgument,
        "{}: argument {} changes its size, so it must be inout of an Array, and not of a slice or "
        "a range",
        verb, position);
}

void check_appendable(const Shape& rows, const Shape& array) {
  for (int axis = 1; axis < array.rank; ++axis) {
    if (rows.extent(axis) == array.extent(axis)) continue;
    raise(ErrorCode::ShapeMismatch,
          "append: on axis {} the new rows have an extent of {}, and the Array one of {}", axis,
          rows.extent(axis), array.extent(axis));
  }
}

void refuse_stale_slice(const char* verb, const Region& region) {
  const Storage& storage = *region.storage;
  if (region.hull().last <= storage.bytes()) return;
  raise(ErrorCode::OutOfRange, "{}: a slice of {} was taken before it shrank, and is past its end",
        verb, describe(&storage));
}

}  // namespace trine::detail
