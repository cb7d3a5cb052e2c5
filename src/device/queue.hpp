// Streams, and the order between them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "device/device.hpp"
#include "device/fault_log.hpp"
#include "device/fence.hpp"
#include "device/kernel_timer.hpp"

namespace trine::detail {

// An event costs as much as a launch, so one is recorded only when another queue may need it.
class Queue {
 public:
  enum class Kind { Executor, User, Staging };

  Queue(Device& device, Kind kind);

  // A queue that is the caller's until the pointer dies. It runs on `stream` if that is not null.
  static std::shared_ptr<Queue> for_executor(Device& device, Stream stream);

  [[nodiscard]] Device& device() const { return device_; }
  [[nodiscard]] Stream stream() const { return stream_; }
  [[nodiscard]] bool has_user_stream() const { return kind_ == Kind::User; }
  [[nodiscard]] FaultLog& faults() { return faults_; }

  [[nodiscard]] bool is_capturing() const {
    return has_user_stream() && device_.is_capturing(stream_);
  }
  // Throws if the user is capturing the stream, where work would be recorded and not run.
  void refuse_capture(const char* verb) const;

  // Queues a piece, counts its kernels, and adds it to the suspects if it may fault. Even if it
  // throws, it sets `done`, and `started` unless nothing was queued.
  void launch(Job& job, Piece& piece, Suspects& suspects, Fence& done, bool& started);
  void copy(std::byte* to, const std::byte* from, std::span<const Runs> all) const {
    for (const Runs& runs : all) device_.copy(stream_, to, from, runs);
  }

  // Call before queuing a kernel, so that a wait for earlier work does not wait for that too.
  void record_for_other_queues();
  // Lets a wait for the latest fence end before what is queued next does.
  void record_latest() { event_for(marked_); }
  // Call after queuing work.
  Fence mark();
  [[nodiscard]] Fence latest() { return {this, marked_}; }
  // Whether what is queued from now on is sure to start after the fence. Makes no device call.
  [[nodiscard]] bool follows(const Fence& fence) const {
    return (fence.queue == this && !per_thread_) || fence.known_done();
  }
  // What is queued from now on starts after the fence.
  void order_after(const Fence& fence);
  // Waits for everything on the stream, whoever queued it. Throws this thread's fault, if any.
  void drain();

 private:
  friend struct Fence;

  struct Record {
    Event event = nullptr;
    std::uint64_t serial = 0;
  };

  Fence next_fence();
  [[nodiscard]] const Record* earliest_record_of(std::uint64_t serial) const;
  const Record& record();
  Event event_for(std::uint64_t serial);
  // Waits for `serial`, or only asks, and returns whether it is done.
  bool reach(std::uint64_t serial, Waiting waiting);
  void note_done(std::uint64_t serial);

  Device& device_;
  Kind kind_;
  Stream stream_;
  bool per_thread_ = false;  // whether stream_ stands for another stream in each thread
  unsigned* arrivals_;
  std::mutex arrivals_mutex_;  // for a per-thread stream, whose launches could overlap
  std::atomic<std::uint64_t> marked_{0};
  std::atomic<std::uint64_t> done_{0};
  FaultLog faults_{device_, done_};
  KernelTimer* timer_;  // null unless there is a profile

  std::mutex mutex_;                 // guards the rest
  std::array<Record, 8> records_{};  // a ring; a fence older than all of it waits for the oldest
  std::size_t next_record_ = 0;
  std::vector<Fence> followed_;  // the latest fence of each queue that this one is ordered after
};

}  // namespace trine::detail
