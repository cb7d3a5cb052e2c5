#include "runtime/platform.hpp"

#include <algorithm>
#include <atomic>
#include <cstdint>

#include <trine/launch/cpu/prefetch.hpp>

#if defined(__linux__)
#include <pthread.h>
#include <sys/mman.h>
#endif

namespace trine::detail {
namespace {

std::atomic<int> fork_count{0};

// Large arrays fault in and stream much faster from huge pages.
void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#if defined(__linux__)
  constexpr std::size_t huge_page = std::size_t{2} << 20;
  if (bytes >= 2 * huge_page && std::align(huge_page, huge_page, start, bytes) != nullptr) {
    madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace

CpuTarget widest_cpu_target() {
#if TRINE_X86_TARGETS
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
      !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2")) {
    return CpuTarget::Baseline;
  }
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512cd");
  return avx512 ? CpuTarget::Avx512 : CpuTarget::Avx2;
#else
  return CpuTarget::Baseline;
#endif
}

bool plain_loops_need_hints() {
#if TRINE_X86_TARGETS
  __builtin_cpu_init();
  return __builtin_cpu_is("intel");
#else
  return false;
#endif
}

ForkWatch::ForkWatch() : forks_(fork_count) {
#if defined(__linux__)
  [[maybe_unused]] static const int registered =
      pthread_atfork(nullptr, nullptr, [] { ++fork_count; });
#endif
}

bool ForkWatch::in_forked_child() const { return forks_ != fork_count; }

bool around_forks([[maybe_unused]] void (*before)(), [[maybe_unused]] void (*after)()) {
#if defined(__linux__)
  return pthread_atfork(before, after, after) == 0;
#else
  return false;
#endif
}

HostBuffer::HostBuffer(std::size_t bytes, std::size_t alignment, Contents contents) {
  constexpr std::size_t cache_line = 64;
  alignment = std::max(alignment, cache_line);
  std::size_t room = bytes + alignment;
  allocation_.reset(contents == Contents::Zeros ? std::calloc(room, 1) : std::malloc(room));
  void* start = allocation_.get();
  if (start == nullptr) return;
  data_ = static_cast<std::byte*>(std::align(alignment, bytes, start, room));
  bytes_ = bytes;
  prefer_huge_pages(data_, bytes);
}

}  // namespace trine::detail
