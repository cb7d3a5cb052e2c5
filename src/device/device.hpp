// All that the planner asks of a device. CUDA implements it, and so does the tests' stand-in.
#pragma once

#include <cstddef>
#include <string>

#include <trine/core/executor.hpp>
#include <trine/core/function_ref.hpp>
#include <trine/launch/job.hpp>
#include <trine/launch/kernel.hpp>

struct CUevent_st;

namespace trine::detail {

using Event = CUevent_st*;

// `count` runs of `bytes` bytes, `stride` apart, from `offset`.
struct Runs {
  Index offset = 0;
  Index bytes = 0;
  Index stride = 0;
  Index count = 1;

  [[nodiscard]] Index total() const { return bytes * count; }
  [[nodiscard]] Range hull() const { return {offset, offset + (count - 1) * stride + bytes}; }
  friend bool operator==(const Runs&, const Runs&) = default;
};

struct MemorySizes {
  Index free;
  Index total;
};

enum class Waiting { No, Yes };

// Any thread may call any function. A failure throws an Error. Devices, and the streams and events
// that they create, last as long as the process.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual int ordinal() const = 0;
  [[nodiscard]] virtual std::string name() = 0;
  [[nodiscard]] virtual MemorySizes sizes() = 0;

  // Aligned to 256 bytes, or null if there is no room.
  virtual std::byte* allocate(Index bytes) = 0;
  virtual void release(std::byte* block) noexcept = 0;
  // Host memory that the device can reach.
  virtual std::byte* allocate_pinned(Index bytes) = 0;
  virtual void release_pinned(std::byte* block) noexcept = 0;

  virtual Stream create_stream() = 0;
  virtual Event create_event() = 0;
  // One that can be timed, which makes it dearer.
  virtual Event create_timing_event() = 0;
  // A word of device memory that is zero.
  virtual unsigned* create_counter() = 0;

  // These queue work. A copy's sides are in any device's memory or pinned, with the same offsets.
  virtual void copy(Stream stream, std::byte* to, const std::byte* from, const Runs& runs) = 0;
  virtual void zero(Stream stream, std::byte* to, const Runs& runs) = 0;
  virtual void launch(Job& job, Piece& piece) = 0;
  virtual void record(Stream stream, Event event) = 0;
  virtual void order_after(Stream stream, Event event) = 0;

  // These wait for the work, or only ask, and return whether it is done.
  virtual bool reach(Stream stream, Waiting waiting) = 0;
  virtual bool reach(Event event, Waiting waiting) = 0;
  // For timing events that are done.
  [[nodiscard]] virtual double seconds_between(Event first, Event second) = 0;

  // Lets copies between the two bypass the host, where the hardware can.
  virtual void enable_peer_access(Device& peer) = 0;

  // For working beside the user's CUDA code.
  virtual void order_after_default_stream(Stream stream) = 0;
  [[nodiscard]] virtual bool is_capturing(Stream stream) = 0;
  // Whether the handle stands for another stream in each thread.
  [[nodiscard]] virtual bool is_per_thread(Stream stream) const = 0;
  // Empty if a kernel can use the pointer.
  [[nodiscard]] virtual std::string why_unreachable(const void* pointer) = 0;
  virtual void while_current(FunctionRef<void()> action) = 0;

  // Whether it runs Job::run_on_device, and so needs a job with no device_obstacle.
  [[nodiscard]] virtual bool runs_kernels() const = 0;
  // Brackets a call for a profiler.
  virtual void begin_range(const char* name) = 0;
  virtual void end_range() noexcept = 0;
};

// Empty if CUDA can run. This is the first thing that touches the driver.
std::string why_no_cuda();

// Empty if device 0 can be used and has code for the kernel, which may be null. Starts the device.
std::string why_cannot_launch(Kernel kernel);

// These throw ModeUnavailable if CUDA cannot run.
int cuda_device_count();
Device& cuda_device(int ordinal);

}  // namespace trine::detail
