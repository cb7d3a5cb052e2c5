#include "runtime/host_limits.hpp"

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <latch>
#include <string>
#include <system_error>
#include <thread>
#include <vector>

#include <trine/core/shape.hpp>

#if defined(__linux__)
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#endif

namespace trine::detail {
namespace {

namespace fs = std::filesystem;

// Version 2 keeps both numbers in one file, and writes "max" for no quota. Version 1 writes -1.
std::optional<int> cpus_of_group(const fs::path& group) {
  Index quota = 0;
  Index period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(divide_up(quota, period));
}

std::optional<int> threads_of_group(const fs::path& group) {
  int most = 0;
  int current = 0;
  if (!(std::ifstream(group / "pids.max") >> most)) return std::nullopt;
  std::ifstream(group / "pids.current") >> current;
  return std::max(most - current, 0);
}

std::optional<int> tightest_quota(const fs::path& root, const std::string& controller,
                                  std::optional<int> (*quota_of)(const fs::path& group)) {
  std::optional<int> tightest;
  std::ifstream groups(root / "proc/self/cgroup");
  // Each line is id:controllers:path.
  for (std::string id, controllers, path; std::getline(groups, id, ':') &&
                                          std::getline(groups, controllers, ':') &&
                                          std::getline(groups, path);) {
    if (!controllers.empty() &&
        (',' + controllers + ',').find(',' + controller + ',') == std::string::npos)
      continue;
    fs::path group = root / "sys/fs/cgroup" / controllers;
    for (const fs::path& step : fs::path(path)) {
      group /= step.relative_path();
      if (const auto quota = quota_of(group))
        tightest = std::min(*quota, tightest.value_or(*quota));
    }
  }
  return tightest;
}

#if defined(__linux__)

bool can_map(std::size_t bytes, int protection) {
  void* start =
      mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return start != MAP_FAILED && munmap(start, bytes) == 0;
}

// glibc reserves 64 MiB for each thread's heap, and twice that for a moment.
bool has_address_space_for(int threads, std::size_t stack_bytes) {
  constexpr std::size_t reserved_heap = 64 << 20;
  constexpr std::size_t used_heap = 4 << 20;
  const auto count = static_cast<std::size_t>(threads);
  return can_map(count * (stack_bytes + used_heap + reserved_heap) + reserved_heap, PROT_NONE) &&
         can_map(count * (stack_bytes + used_heap) + used_heap, PROT_READ | PROT_WRITE);
}

// The limit is on all of a user's threads, which only starting some can count. Those that have
// just ended may still count, so half as many are trusted.
int within_user_limit(int wanted) {
  rlimit limit{};
  getrlimit(RLIMIT_NPROC, &limit);
  std::ifstream load("/proc/loadavg");
  rlim_t on_machine = 0;
  load.ignore(64, '/') >> on_machine;
  if (limit.rlim_cur >= on_machine + 2 * static_cast<rlim_t>(wanted)) return wanted;
  std::latch counted(1);
  std::vector<std::jthread> trials;
  trials.reserve(2 * static_cast<std::size_t>(wanted));
  try {
    for (int i = 0; i < 2 * wanted; ++i) trials.emplace_back([&] { counted.wait(); });
  } catch (const std::system_error&) {  // that is the limit
  }
  counted.count_down();
  return static_cast<int>(trials.size() / 2);
}

std::uintptr_t lowest_stack_address() {
  pthread_attr_t attributes;
  void* lowest = nullptr;
  std::size_t bytes = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 1;
  pthread_attr_getstack(&attributes, &lowest, &bytes);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<std::uintptr_t>(lowest);
}

#else

bool has_address_space_for(int /*threads*/, std::size_t /*stack_bytes*/) { return true; }
int within_user_limit(int wanted) { return wanted; }
std::uintptr_t lowest_stack_address() { return 1; }

#endif

}  // namespace

std::optional<int> cpu_quota(const fs::path& root) {
  return tightest_quota(root, "cpu", cpus_of_group);
}

std::optional<int> thread_quota(const fs::path& root) {
  return tightest_quota(root, "pids", threads_of_group);
}

int startable_threads(int wanted, std::size_t stack_bytes) {
  while (wanted > 0 && !has_address_space_for(wanted, stack_bytes)) --wanted;
  if (wanted > 0) wanted = std::min(wanted, thread_quota().value_or(wanted));
  return wanted > 0 ? within_user_limit(wanted) : 0;
}

// On another stack than the thread's own the difference is large, or wraps round.
std::size_t stack_left() {
  thread_local std::uintptr_t lowest = 0;
  if (lowest == 0) lowest = lowest_stack_address();
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - lowest;
}

}  // namespace trine::detail
