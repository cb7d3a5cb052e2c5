// Test cases that run in every mode. Decorators may follow the name:
//   TEST_MODES("sums 2^32 values" * doctest::test_suite("long")) { trine::sum(mode, ...); }
#pragma once

#include <string>
#include <trine/trine.hpp>

#include "support/check.hpp"
#include "support/runner.hpp"

// One case for each mode. The body sees `mode`.
#define TEST_MODES(decorated_name) \
  SUPPORT_DEFINE(SUPPORT_ALL_CASES, DOCTEST_ANONYMOUS(mode_body_), decorated_name)

// One case for each of the two CPU modes.
#define TEST_CPU_MODES(decorated_name) \
  SUPPORT_DEFINE(SUPPORT_CPU_CASES, DOCTEST_ANONYMOUS(mode_body_), decorated_name)

// A case that is skipped without a GPU. The body sees `mode`, which is ParallelGpu.
#define TEST_GPU(decorated_name) \
  SUPPORT_DEFINE(SUPPORT_GPU_CASE, DOCTEST_ANONYMOUS(mode_body_), decorated_name)

namespace support {

// Internal linkage, because the answer depends on which compiler built the file.
[[maybe_unused]] static std::string why_no_gpu() {
  constexpr auto gpu = trine::Mode::ParallelGpu;
  return trine::available(gpu) ? std::string() : trine::why_unavailable(gpu);
}

}  // namespace support

#define SUPPORT_CASE(body, Name, label, decorated_name) \
  TEST_CASE("[" label "] " decorated_name) { body(trine::Mode::Name); }

#define SUPPORT_CPU_CASES(body, decorated_name)               \
  SUPPORT_CASE(body, SingleCpu, "single-cpu", decorated_name) \
  SUPPORT_CASE(body, ParallelCpu, "parallel-cpu", decorated_name)

#define SUPPORT_GPU_CASE(body, decorated_name)                   \
  [[maybe_unused]] static const bool DOCTEST_CAT(body, _probe) = \
      support::register_gpu_probe(support::why_no_gpu);          \
  SUPPORT_CASE(body, ParallelGpu, "parallel-gpu", decorated_name)

#define SUPPORT_ALL_CASES(body, decorated_name) \
  SUPPORT_CPU_CASES(body, decorated_name) SUPPORT_GPU_CASE(body, decorated_name)

#define SUPPORT_DEFINE(cases, body, decorated_name) \
  static void body(trine::Mode mode);               \
  cases(body, decorated_name) static void body([[maybe_unused]] const trine::Mode mode)
