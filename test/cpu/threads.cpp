// Modes and the CPU's threads, in a file that nvcc does not compile.
#include <tbb/parallel_for.h>
#include <tbb/task_group.h>
#include <unistd.h>
#include <limits>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cpu/threads.hpp"
#include "runtime/host_limits.hpp"
#include "support/modes.hpp"

using trine::Index;
using trine::indices;
using trine::Mode;

TEST_CASE("a mode's name is read as people type it") {
  for (const char* text : {"parallel-gpu", "ParallelGpu", "PARALLEL_GPU", " parallelgpu\r\n"}) {
    CHECK(trine::parse_mode(text) == Mode::ParallelGpu);
  }
  CHECK(trine::parse_mode(to_string(Mode::SingleCpu)) == Mode::SingleCpu);
  CHECK(trine::parse_mode(to_string(Mode::ParallelCpu)) == Mode::ParallelCpu);
  CHECK_ERROR(InvalidArgument, "\"gpu\"; the valid ones are single-cpu, parallel-cpu, parallel-gpu",
              trine::parse_mode("gpu"));
  CHECK_ERROR(InvalidArgument, "unknown mode 7", trine::sum(static_cast<Mode>(7), indices(1)));
  CHECK_ERROR(InvalidArgument, "threads is -1",
              trine::Executor{Mode::ParallelCpu, {.threads = -1}});
}

TEST_CASE("without nvcc, ParallelGpu says so and the driver is left alone") {
  std::vector<int> y(3, 1);
  CHECK(trine::available_modes() == std::vector{Mode::SingleCpu, Mode::ParallelCpu});
  CHECK(trine::why_unavailable(Mode::ParallelGpu).find("nvcc") != std::string::npos);
  CHECK_ERROR(ModeUnavailable, "nvcc",
              trine::for_each(
                  Mode::ParallelGpu, [](int& cell) { cell = 2; }, trine::out(y)));
  CHECK(y == std::vector(3, 1));
  const trine::Stats stats = trine::stats();
  CHECK(!stats.cuda_initialized);
  CHECK(stats.bytes_to_device + stats.bytes_to_host + stats.device_bytes_allocated +
            stats.kernel_launches ==
        0);
}

TEST_CPU_MODES("a routine's exception reaches the caller, and the next call works") {
  trine::Array<int> cells(100000);
  const auto fill = [&](Index bad) {
    return trine::sum(
        mode,
        [bad](Index i, int& cell) { return i == bad ? throw std::domain_error("mine") : ++cell; },
        indices(100000), trine::inout(cells));
  };
  CHECK_THROWS_WITH_AS(fill(77777), "mine", std::domain_error);
  const auto before = trine::sum(mode, cells);
  CHECK(fill(-1) == before + 100000);
}

TEST_CPU_MODES("a routine may call Trine") {
  const auto triangle = [mode](Index i) { return trine::sum(mode, indices(100 * i)); };
  Index expected = 0;
  for (Index i = 0; i < 200; ++i) expected += 100 * i * (100 * i - 1) / 2;
  CHECK(trine::sum(mode, triangle, indices(200)) == expected);
}

TEST_CASE("a caller's cancelled TBB group does not cut a call short") {
  std::atomic<int> wrong{0};
  tbb::task_group_context context;
  tbb::parallel_for(
      0, 8,
      [&](int /*task*/) {
        context.cancel_group_execution();
        wrong += trine::sum(Mode::ParallelCpu, indices(1'000'000)) != 499'999'500'000 ? 1 : 0;
      },
      context);
  CHECK(wrong == 0);
}

TEST_CASE("a few costly elements are spread over threads, even after cheap ones") {
  std::mutex mutex;
  std::set<std::thread::id> seen;
  const auto call = [&](int milliseconds) {
    return trine::sum(
        Mode::ParallelCpu,
        [&, milliseconds](Index /*element*/) {
          if (milliseconds > 0) {
            std::this_thread::sleep_for(std::chrono::milliseconds(milliseconds));
            const std::scoped_lock lock(mutex);
            seen.insert(std::this_thread::get_id());
          }
          return 1;
        },
        indices(64));
  };
  for (int i = 0; i < 50; ++i) call(0);
  CHECK(call(5) == 64);
  CHECK((seen.size() > 1) == (trine::detail::usable_threads(0) > 1));
}

TEST_CASE("a container's quotas are found in either version of control groups") {
  const auto root =
      std::filesystem::temp_directory_path() / ("trine-quota-" + std::to_string(getpid()));
  const auto write = [&](const std::string& name, const std::string& text) {
    std::filesystem::create_directories((root / name).parent_path());
    std::ofstream(root / name) << text << '\n';
  };
  CHECK(!trine::detail::cpu_quota(root));
  write("proc/self/cgroup", "0::/pod/app");
  write("sys/fs/cgroup/pod/app/cpu.max", "max 100000");
  CHECK(!trine::detail::cpu_quota(root));
  write("sys/fs/cgroup/pod/cpu.max", "400000 100000");
  CHECK(trine::detail::cpu_quota(root) == 4);
  write("sys/fs/cgroup/pod/app/pids.max", "max");
  CHECK(!trine::detail::thread_quota(root));
  write("sys/fs/cgroup/pod/pids.max", "20");
  write("sys/fs/cgroup/pod/pids.current", "17");
  CHECK(trine::detail::thread_quota(root) == 3);
  write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/not-mounted-here");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "250000");
  write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
  CHECK(trine::detail::cpu_quota(root) == 3);
  std::filesystem::remove_all(root);
}

// nvcc cannot compile this type.
#if defined(TRINE_HAS_FLOAT16)
TEST_CPU_MODES("_Float16 sums in float, and its NaNs lose") {
  using Float16 = trine::detail::Float16;
  std::vector<Float16> x(100'000, 1);
  CHECK(trine::sum(mode, x) == 100'000.0F);
  x[0] = static_cast<Float16>(std::numeric_limits<float>::quiet_NaN());
  CHECK(static_cast<float>((trine::min)(mode, x)) == 1);
}
#endif
