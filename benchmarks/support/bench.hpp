// What Trine's side of a benchmark includes:
//   BENCH("core/triad") {
//     std::vector<float> a(n), ...;
//     bench::compare({"Triad, one core", "hand-written loop", 0.95}, [&] { ... }, [&] { ... });
//   }
#pragma once

#include <benchmark/benchmark.h>

#include <trine/trine.hpp>

#include "support/harness.hpp"
#include "support/random.hpp"

#define BENCH(name) BENCH_GROUP(BENCH_JOIN(bench_group_, __LINE__), name)

// A group that is skipped without a GPU. Without nvcc its body is not linked, so it may call CUDA
// peers.
#define BENCH_GPU(name) BENCH_GPU_GROUP(BENCH_JOIN(bench_gpu_group_, __LINE__), name)

#define BENCH_JOIN(a, b) BENCH_JOIN_EXPANDED(a, b)
#define BENCH_JOIN_EXPANDED(a, b) a##b

#define BENCH_GROUP(body, name)                                                                    \
  static void body();                                                                              \
  [[maybe_unused]] static const bool BENCH_JOIN(body, _known) = bench::register_group(name, body); \
  static void body()

#define BENCH_GPU_GROUP(body, name)                                        \
  [[maybe_unused]] static inline void body();                              \
  BENCH(name) {                                                            \
    if (!trine::available(trine::Mode::ParallelGpu)) {                     \
      bench::skip(name, trine::why_unavailable(trine::Mode::ParallelGpu)); \
    } else if constexpr (TRINE_NVCC) {                                     \
      body();                                                              \
    }                                                                      \
  }                                                                        \
  static inline void body()

namespace bench {

// Keeps the compiler from dropping the work that made `value`.
template <class T>
void keep(const T& value) {
  benchmark::DoNotOptimize(value);
}

}  // namespace bench
