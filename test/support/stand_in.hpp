// Host memory that stands in for a device, so that the planner is tested without a GPU.
#pragma once

#include <atomic>
#include <cstring>
#include <initializer_list>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/core/executor.hpp>

#include "device/device.hpp"
#include "executor.hpp"

namespace support {

// Work is done as it is queued, by the job's host code on the stand-in's own memory.
class StandInDevice final : public trine::detail::Device {
  using Index = trine::Index;
  using Runs = trine::detail::Runs;
  using Stream = trine::detail::Stream;
  using Event = trine::detail::Event;

 public:
  explicit StandInDevice(Index capacity) : capacity_(capacity) {}

  // Makes the allocation, copy or launch after the next `count` fail. Negative for none.
  void fail_after(Index count) { countdown_ = count; }
  [[nodiscard]] bool failure_is_pending() const { return countdown_ >= 0; }
  [[nodiscard]] Index held_bytes() const { return held_; }
  [[nodiscard]] Index peak_bytes() const { return peak_; }
  [[nodiscard]] Index allocations() const { return allocations_; }
  [[nodiscard]] Index launches() const { return launches_; }

  std::string name() override { return "stand-in"; }
  Index total_bytes() override { return capacity_; }
  Index free_bytes() override { return capacity_ - held_; }

  std::byte* allocate(Index bytes) override {
    step(trine::ErrorCode::OutOfMemory);
    const std::scoped_lock lock(mutex_);
    if (bytes > free_bytes()) return nullptr;
    std::byte* block = new_block(bytes);
    std::memset(block, 0xcd, static_cast<std::size_t>(bytes));
    sizes_[block] = bytes;
    held_ += bytes;
    if (held_ > peak_) peak_ = held_.load();
    ++allocations_;
    return block;
  }

  void release(std::byte* block) noexcept override {
    const std::scoped_lock lock(mutex_);
    held_ -= sizes_.extract(block).mapped();
    release_pinned(block);
  }

  std::byte* allocate_pinned(Index bytes) override {
    step(trine::ErrorCode::OutOfMemory);
    return new_block(bytes);
  }

  void release_pinned(std::byte* block) noexcept override { ::operator delete(block, alignment); }

  void copy(Stream /*stream*/, std::byte* to, const std::byte* from, const Runs& runs) override {
    each_run(runs, [&](Index at, std::size_t bytes) { std::memcpy(to + at, from + at, bytes); });
  }

  void zero(Stream /*stream*/, std::byte* to, const Runs& runs) override {
    each_run(runs, [&](Index at, std::size_t bytes) { std::memset(to + at, 0, bytes); });
  }

  bool launch(trine::detail::Job& job, trine::detail::Piece& piece) override {
    step(trine::ErrorCode::Device);
    ++piece.launches;
    ++launches_;
    job.run_on_host(piece);
    if (piece.outcome != nullptr) job.conclude(piece.outcome);
    return false;
  }

  Stream create_stream() override { return reinterpret_cast<Stream>(this); }
  Event create_event() override { return reinterpret_cast<Event>(this); }
  void record(Stream /*stream*/, Event /*event*/) override {}
  void order_after(Stream /*stream*/, Event /*event*/) override {}
  bool is_done(Stream /*stream*/) override { return true; }
  bool is_done(Event /*event*/) override { return true; }
  void wait(Stream /*stream*/) override {}
  void wait(Event /*event*/) override {}
  [[nodiscard]] bool runs_kernels() const override { return false; }
  void begin_range(const char* /*name*/) override {}
  void end_range() noexcept override {}

 private:
  static constexpr std::align_val_t alignment{256};

  static std::byte* new_block(Index bytes) {
    return static_cast<std::byte*>(::operator new(static_cast<std::size_t>(bytes), alignment));
  }

  void step(trine::ErrorCode code) {
    if (countdown_ >= 0 && countdown_-- == 0) throw trine::Error(code, "an injected failure");
  }

  template <class Visit>
  void each_run(const Runs& runs, const Visit& visit) {
    step(trine::ErrorCode::Device);
    for (Index i = 0; i < runs.count; ++i) {
      visit(runs.offset + i * runs.stride, static_cast<std::size_t>(runs.bytes));
    }
  }

  Index capacity_;
  std::atomic<Index> countdown_{-1};
  std::atomic<Index> held_{0};
  std::atomic<Index> peak_{0};
  std::atomic<Index> allocations_{0};
  std::atomic<Index> launches_{0};
  std::mutex mutex_;
  std::map<std::byte*, Index> sizes_;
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
