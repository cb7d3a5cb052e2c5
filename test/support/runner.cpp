#include "support/runner.hpp"

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <vector>

namespace support {
namespace {

constexpr int skipped_status = 77;

GpuProbe gpu_probe = nullptr;
bool no_case_ran = false;

struct EmptyRunListener : doctest::IReporter {
  explicit EmptyRunListener(const doctest::ContextOptions& /*options*/) {}
  void test_run_end(const doctest::TestRunStats& stats) override {
    no_case_ran = stats.numTestCasesPassingFilters == 0;
  }
  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_case_start(const doctest::TestCaseData& /*data*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*data*/) override {}
  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*signature*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*data*/) override {}
  void log_message(const doctest::MessageData& /*data*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*data*/) override {}
};
DOCTEST_REGISTER_LISTENER("empty-run", 1, EmptyRunListener);

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The vector targets of this machine, lowest first.
std::vector<std::string_view> machine_targets() {
  std::vector<std::string_view> targets{"baseline"};
#if defined(__x86_64__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) targets.emplace_back("avx2");
  if (__builtin_cpu_supports("avx512vl")) targets.emplace_back("avx512");
#endif
  return targets;
}

}  // namespace

bool register_gpu_probe(GpuProbe probe) noexcept {
  gpu_probe = probe;
  return true;
}

int run_cases(int argc, char** argv) {
  const auto targets = machine_targets();
  const std::string_view forced = environment("TRINE_CPU_TARGET");
  if (!forced.empty() && std::ranges::count(targets, forced) == 0) {
    std::puts("skipped: this machine lacks the vector target in TRINE_CPU_TARGET");
    return skipped_status;
  }

  doctest::Context context(argc, argv);
  const bool long_suite = std::count(argv, argv + argc, std::string_view("--long")) > 0;
  context.addFilter(long_suite ? "test-suite" : "test-suite-exclude", "long");

  std::string why_no_gpu;
  if (!forced.empty() && forced != targets.back()) {
    why_no_gpu = "they run with the machine's best vector target";
  } else if (gpu_probe != nullptr) {
    why_no_gpu = gpu_probe();
    if (!why_no_gpu.empty() && environment("TRINE_REQUIRE_GPU") == "1") {
      std::printf("failed: TRINE_REQUIRE_GPU is set, but %s\n", why_no_gpu.c_str());
      return EXIT_FAILURE;
    }
  }
  if (!why_no_gpu.empty()) {
    std::printf("GPU cases are skipped: %s\n", why_no_gpu.c_str());
    context.addFilter("test-case-exclude", "[parallel-gpu] *");
  }

  const int status = context.run();
  return no_case_ran ? skipped_status : status;
}

}  // namespace support
