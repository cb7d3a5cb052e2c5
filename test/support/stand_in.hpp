// Host memory that stands in for a device, so that the planner is tested without a GPU.
#pragma once

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/core/executor.hpp>

#include "device/device.hpp"
#include "planner/executor.hpp"

namespace support {

// Queued work runs when something waits for it, or earlier by chance, in any order that the streams
// and events allow. So a missing wait gives a wrong result, as it might on a card.
//
// A job does not outlive its call, so a kernel runs its host code when it is launched. Its outputs,
// result and fault appear only when its turn comes, and the test fails if by then its inputs have
// changed.
class StandInDevice final : public trine::detail::Device {
  using Index = trine::Index;
  using Runs = trine::detail::Runs;
  using Stream = trine::detail::Stream;
  using Event = trine::detail::Event;

 public:
  explicit StandInDevice(Index capacity) : capacity_(capacity) {}

  // Chooses the order for all stand-ins from now on.
  static void seed(std::uint64_t value);
  static Stream default_stream();
  static Stream per_thread_stream();

  // Makes the allocation, copy or launch after the next `count` fail. Negative for none.
  void fail_after(Index count) { countdown_ = count; }
  void set_captured(Stream stream) { captured_ = stream; }
  [[nodiscard]] bool failure_is_pending() const { return countdown_ >= 0; }
  [[nodiscard]] Index held_bytes() const { return held_; }
  [[nodiscard]] Index peak_bytes() const { return peak_; }
  [[nodiscard]] Index allocations() const { return allocations_; }
  [[nodiscard]] Index launches() const { return launches_; }

  [[nodiscard]] int ordinal() const override { return 0; }
  std::string name() override { return "stand-in"; }
  trine::detail::MemorySizes sizes() override { return {capacity_ - held_, capacity_}; }

  std::byte* allocate(Index bytes) override;
  void release(std::byte* block) noexcept override;
  std::byte* allocate_pinned(Index bytes) override;
  void release_pinned(std::byte* block) noexcept override;
  Stream create_stream() override;
  Event create_event() override;
  Event create_timing_event() override { return create_event(); }
  double seconds_between(Event /*first*/, Event /*second*/) override { return 1e-3; }
  unsigned* create_counter() override { return nullptr; }

  void copy(Stream stream, std::byte* to, const std::byte* from, const Runs& runs) override;
  void zero(Stream stream, std::byte* to, const Runs& runs) override;
  void launch(trine::detail::Job& job, trine::detail::Piece& piece) override;
  void record(Stream stream, Event event) override;
  void order_after(Stream stream, Event event) override;
  bool reach(Stream stream, trine::detail::Waiting waiting) override;
  bool reach(Event event, trine::detail::Waiting waiting) override;

  void enable_peer_access(Device& /*peer*/) override {}
  void order_after_default_stream(Stream stream) override;
  bool is_capturing(Stream stream) override { return stream == captured_; }
  [[nodiscard]] bool is_per_thread(Stream stream) const override {
    return stream == per_thread_stream();
  }
  std::string why_unreachable(const void* pointer) override;
  void while_current(trine::detail::FunctionRef<void()> action) override { action(); }
  [[nodiscard]] bool runs_kernels() const override { return false; }
  void begin_range(const char* /*name*/) override {}
  void end_range() noexcept override {}

 private:
  void fail_if_due(trine::ErrorCode code);

  Index capacity_;
  std::atomic<Index> countdown_{-1};
  std::atomic<Index> held_{0};
  std::atomic<Index> peak_{0};
  std::atomic<Index> allocations_{0};
  std::atomic<Index> launches_{0};
  Stream captured_ = nullptr;
  std::map<const std::byte*, Index> sizes_;
};

// A new stand-in. Like every device it lasts as long as the process; this only points to it.
class StandIn {
 public:
  explicit StandIn(trine::Index capacity = trine::Index{8} << 30)
      : device_(new StandInDevice(capacity)) {}
  StandInDevice* operator->() const { return device_; }

 private:
  StandInDevice* device_;
};

inline trine::Executor on_stand_ins(std::initializer_list<const StandIn*> listed,
                                    const trine::ExecutorOptions& options = {}) {
  std::vector<trine::detail::Device*> devices;
  for (const StandIn* each : listed) devices.push_back(each->operator->());
  return trine::detail::ExecutorAccess::on_devices(devices, options);
}

// A ParallelGpu executor: on the real card if `mode` is ParallelGpu, else on a stand-in for it.
inline trine::Executor gpu_or_stand_in(trine::Mode mode,
                                       const trine::ExecutorOptions& options = {}) {
  if (mode == trine::Mode::ParallelGpu) return {mode, options};
  static const StandIn card;
  const std::vector<trine::detail::Device*> devices(
      options.devices.empty() ? 1 : options.devices.size(), card.operator->());
  trine::ExecutorOptions capped = options;
  if (mode == trine::Mode::SingleCpu) capped.threads = 1;
  return trine::detail::ExecutorAccess::on_devices(devices, capped);
}

// Executors that cut a call in every way: among memories, into a stream of pieces if it is larger
// than `limit`, and with the CPU. For ParallelCpu it is among threads.
inline std::vector<trine::Executor> split_executors(trine::Mode mode, std::size_t limit = 1 << 20) {
  if (mode == trine::Mode::ParallelCpu) {
    return {{mode, {.threads = 2}}, gpu_or_stand_in(mode, {.use_cpu = true})};
  }
  return {gpu_or_stand_in(mode, {.devices = {0, 0, 0}}),
          gpu_or_stand_in(mode, {.memory_limit = limit}),
          gpu_or_stand_in(mode, {.devices = {0, 0}, .memory_limit = limit, .use_cpu = true})};
}

}  // namespace support
