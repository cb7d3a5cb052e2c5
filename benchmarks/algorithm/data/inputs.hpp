// The data of the algorithms' benchmarks.
#pragma once

#include <cstdint>
#include <type_traits>

#include "support/bench.hpp"

namespace inputs {

using trine::Array;
using trine::Index;
using trine::Mode;
using trine::out;

inline constexpr int cpu_count = 1 << 24;
inline constexpr int gpu_count = 1 << 28;
inline constexpr Mode gpu = Mode::ParallelGpu;

// Integers of every size, or floats on [0, 1).
struct Scramble {
  template <class T>
  TRINE_HD void operator()(Index i, T& x) const {
    auto bits = static_cast<std::uint64_t>(i);
    for (int round = 0; round < 3; ++round) bits = (bits ^ (bits >> 29)) * 0x9e3779b97f4a7c15;
    x = std::is_integral_v<T> ? static_cast<T>(bits >> 32)
                              : static_cast<T>(static_cast<float>(bits >> 40) * 0x1p-24F);
  }
};

template <class X>
void scramble(Mode mode, X& x) {
  trine::for_each(mode, Scramble{}, trine::indices(x.size()), out(x));
  trine::wait(mode);
}

// For a peer, which runs only while Trine has nothing queued.
template <class T>
T* on_gpu(Array<T>& array) {
  T* address = array.device_write(gpu).data();
  trine::wait(gpu);
  return address;
}

template <class Work>
bench::Action waiting(const Work& work) {
  return [work] {
    work();
    trine::wait(gpu);
  };
}

}  // namespace inputs
