// Staging: data passes between pageable memory and a device through a few reused buffers,
// each with its own stream, so that the host's copies and the bus's overlap.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include <trine/core/function_ref.hpp>

#include "device/device.hpp"
#include "device/queue.hpp"
#include "device/tuning.hpp"

namespace trine::detail {

class StagingBuffer {
 public:
  struct GiveBack {
    void operator()(StagingBuffer* staging) const noexcept;
  };
  using Handle = std::unique_ptr<StagingBuffer, GiveBack>;

  // An idle one of at least `bytes`. It may be given back while it is still busy.
  static Handle take(Device& device, Index bytes);

  [[nodiscard]] Queue& queue() { return queue_; }
  [[nodiscard]] std::byte* buffer() const { return buffer_; }

 private:
  explicit StagingBuffer(Device& device) : queue_(device, Queue::Kind::Staging) {}
  void resize(Index bytes);

  Queue queue_;
  std::byte* buffer_ = nullptr;
  Index bytes_ = 0;
};

// Copies the runs between two host buffers with the same offsets.
void copy_on_host(std::byte* to, const std::byte* from, std::span<const Runs> runs, int threads);

// The two ends of a transfer, with the same offsets. It starts after the fences.
struct Route {
  Device& device;
  std::byte* device_base;
  std::byte* host_base;
  std::span<const Fence> after;
  int threads;
};

// Returns once the host's side may change. `queued` gets each part of the copy as it is queued.
void upload(const Route& route, std::span<const Runs> runs, FunctionRef<void(Fence)> queued);

// Returns once the data has arrived.
void download(const Route& route, std::span<const Runs> runs);

}  // namespace trine::detail
