// What Trine tells about its work: the counters behind stats(), and the lines of TRINE_TRACE.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <string_view>

#include <trine/core/mode.hpp>
#include <trine/core/shape.hpp>
#include <trine/data/region.hpp>

#include "runtime/call_name.hpp"

namespace trine::detail {

struct Counters {
  std::atomic<std::uint64_t> bytes_to_device{0};
  std::atomic<std::uint64_t> bytes_to_host{0};
  std::atomic<std::uint64_t> bytes_between_devices{0};
  std::atomic<std::uint64_t> device_bytes_allocated{0};
  std::atomic<std::uint64_t> kernel_launches{0};
  std::atomic<bool> cuda_initialized{false};
};

extern Counters counters;

enum class Direction { ToDevice, ToHost, BetweenDevices };

const char* name_of(Direction direction);

// A null storage is the user's memory. `start` is the profile_now() at which the host began to
// copy.
void note_transfer(const Storage* storage, const char* why, Direction direction, Index bytes,
                   std::chrono::steady_clock::time_point start = {});
void trace_call(const CallName& name, Mode mode, Index elements, std::chrono::nanoseconds time);
// Of a recording on the GPU.
void trace_replay(std::size_t calls, std::string_view why_no_graph);

}  // namespace trine::detail
