// Scoped access to an Array's elements, from the host or from other CUDA code.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>
#include <utility>

#include <trine/core/executor.hpp>
#include <trine/core/view.hpp>
#include <trine/data/region.hpp>

namespace trine {
namespace detail {

std::shared_ptr<Storage> make_storage(const Shape& shape, Index element_bytes,
                                      std::size_t alignment, std::string_view label);
std::string_view label_of(const Storage* storage);
void skip_zeroing(Storage& storage);

class DeviceMemory;
class Queue;

// Keeps the first `bytes` of a Storage current in one memory, and refuses calls that conflict.
// A null storage has no elements.
class Lease {
 public:
  Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent);
  Lease(std::shared_ptr<Storage> storage, Index bytes, Intent intent, Where where);
  Lease(Lease&&) noexcept = default;
  Lease& operator=(Lease&&) = delete;
  ~Lease();

  [[nodiscard]] void* address() const { return address_; }
  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] int device() const { return device_; }

 private:
  std::shared_ptr<Storage> storage_;
  Intent intent_;
  void* address_ = nullptr;
  DeviceMemory* memory_ = nullptr;  // null on the host
  std::shared_ptr<Queue> queue_;
  Index bytes_;
  Stream stream_ = nullptr;
  int device_ = -1;
};

}  // namespace detail

// What Array::read and Array::write return: a View that is valid for as long as it lives.
template <class T, int Rank = 1>
class HostView : public View<T, Rank> {
 public:
  HostView(detail::Lease lease, const Shape& shape, detail::DebugGuard guard)
      : View<T, Rank>(static_cast<T*>(lease.address()), shape, shape, guard),
        lease_(std::move(lease)) {}

  [[nodiscard]] T* begin() const { return this->data(); }
  [[nodiscard]] T* end() const { return this->data() + this->size(); }

 private:
  detail::Lease lease_;
};

// What Array::device_read and Array::device_write return. Work that uses the pointer must be
// queued on stream(), or have finished, before this is destroyed.
template <class T>
class DevicePointer {
 public:
  explicit DevicePointer(detail::Lease lease) : lease_(std::move(lease)) {}

  [[nodiscard]] T* data() const { return static_cast<T*>(lease_.address()); }
  [[nodiscard]] CUstream_st* stream() const { return lease_.stream(); }
  // The CUDA device that both belong to, which Trine does not make current.
  [[nodiscard]] int device() const { return lease_.device(); }

 private:
  detail::Lease lease_;
};

}  // namespace trine
