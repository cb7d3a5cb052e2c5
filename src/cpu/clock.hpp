#pragma once

#include <chrono>

namespace trine::detail {

using CpuClock = std::chrono::steady_clock;

inline float nanoseconds_between(CpuClock::time_point start, CpuClock::time_point end) {
  return std::chrono::duration<float, std::nano>(end - start).count();
}

inline float nanoseconds_since(CpuClock::time_point start) {
  return nanoseconds_between(start, CpuClock::now());
}

}  // namespace trine::detail
