#pragma once

#include <trine/trine.hpp>
#include <vector>

#include "data.hpp"

inline constexpr auto single_cpu = trine::Mode::SingleCpu;
inline constexpr auto parallel_cpu = trine::Mode::ParallelCpu;
inline constexpr auto gpu = trine::Mode::ParallelGpu;

template <class T>
std::vector<T> host_ramp(trine::Index size) {
  std::vector<T> values(static_cast<std::size_t>(size));
  trine::transform(parallel_cpu, peers::Ramp<T>{}, trine::indices(size), trine::out(values));
  return values;
}

template <class T>
trine::Array<T> device_ramp(trine::Index size) {
  trine::Array<T> values(size);
  trine::transform(gpu, peers::Ramp<T>{}, trine::indices(size), trine::out(values));
  return values;
}
