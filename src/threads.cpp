// The thread pools, on oneTBB.
#include "threads.hpp"

#include <tbb/blocked_range.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include <trine/core/error.hpp>

#include "environment.hpp"
#include "platform.hpp"

namespace trine::detail {
namespace {

using Clock = std::chrono::steady_clock;

// A call shorter than this ends before other threads could help.
constexpr float serial_nanoseconds = 12'000;
// A task shorter than this costs more to hand over than it saves.
constexpr float task_nanoseconds = 3'000;
constexpr Index tasks_per_thread = 64;

float nanoseconds_since(Clock::time_point start) {
  return std::chrono::duration<float, std::nano>(Clock::now() - start).count();
}

int most_threads() {
  static const int count = [] {
    const int cores = tbb::info::default_concurrency();
    return std::min({cores, cpu_quota().value_or(cores), environment().threads.value_or(cores)});
  }();
  return count;
}

// An arena of k threads creates at most k - 1, and none until it is used.
struct Pool {
  std::once_flag started;
  tbb::task_arena arena;
  std::atomic<int> callers{0};
};

std::atomic<const ForkWatch*> first_use{nullptr};
std::atomic<int> largest_pool{1};

// Pools are never destroyed, so that a call from a static destructor still works.
Pool& pool_of(int threads) {
  static const ForkWatch watch;
  static auto& pools = *new std::vector<Pool>(static_cast<std::size_t>(most_threads()) + 1);
  if (watch.in_forked_child()) fail(ErrorCode::ModeUnavailable, threads_lost_message);
  Pool& pool = pools[static_cast<std::size_t>(threads)];
  std::call_once(pool.started, [&] {
    first_use = &watch;
    pool.arena.initialize(threads);
    if (threads > largest_pool) largest_pool = threads;
  });
  return pool;
}

// Isolated twice over: the caller's cancellation must not cut the loop short, and a thread that
// waits for it must not pick up the caller's other tasks.
template <class Partitioner>
void parallel_for(int threads, Index count, FunctionRef<void(Range)> work) {
  Pool& pool = pool_of(threads);
  ++pool.callers;
  const std::unique_ptr<Pool, decltype([](Pool* left) { --left->callers; })> leave(&pool);
  tbb::task_group_context context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  pool.arena.execute([&] {
    tbb::this_task_arena::isolate([&] {
      tbb::parallel_for(
          tbb::blocked_range<Index>(0, count),
          [&](const tbb::blocked_range<Index>& part) {
            work({part.begin(), part.end()});
          },
          Partitioner{}, context);
    });
  });
}

Index power_of_two_above(Index count) {
  return static_cast<Index>(std::bit_ceil(static_cast<std::uint64_t>(count)));
}

// Runs the start of a range that the last call found cheap, for as long as it still looks so.
// Returns where it stopped.
Index run_while_cheap(Pace& pace, Range range, FunctionRef<void(Range)> work) {
  const Clock::time_point start = Clock::now();
  const Index span = power_of_two_above(range.size());
  Index done = range.first;
  for (const Index step : {std::max(span / 32, Index{1}), std::max(span / 2, Index{1}), 2 * span}) {
    const Index next = step > span ? range.last : std::min(range.last, (done / step + 1) * step);
    work({done, next});
    done = next;
    const float elapsed = nanoseconds_since(start);
    const float each = elapsed / static_cast<float>(done - range.first);
    // The first step is too short to judge by, unless it was long in itself.
    const bool costly = elapsed > task_nanoseconds &&
                        each * static_cast<float>(range.last - done) > 2 * serial_nanoseconds;
    if (costly || done == range.last) {
      pace.nanoseconds_per_element.store(each, std::memory_order_relaxed);
      break;
    }
  }
  return done;
}

}  // namespace

const char* const threads_lost_message =
    "parallel-cpu cannot run: this process was forked after its parent had used threads, which do "
    "not survive a fork";

bool threads_lost_in_fork() {
  const ForkWatch* watch = first_use;
  return watch != nullptr && watch->in_forked_child();
}

int threads_already_started() { return largest_pool; }

int usable_threads(int wanted) {
  return wanted == 0 ? most_threads() : std::min(wanted, most_threads());
}

void run_tasks(int threads, Index count, FunctionRef<void(Index)> task) {
  const auto run_some = [&](Range tasks) {
    for (Index i = tasks.first; i < tasks.last; ++i) task(i);
  };
  if (threads == 1 || count <= 1) {
    run_some({0, count});
  } else {
    parallel_for<tbb::simple_partitioner>(threads, count, run_some);
  }
}

void run_tasks_without_waiting(int threads, Index count, FunctionRef<void(Index)> task) {
  const bool alone =
      threads == 1 || count <= 1 || threads_lost_in_fork() || pool_of(threads).callers > 0;
  run_tasks(alone ? 1 : threads, count, task);
}

void run_ranges_in_parallel(int threads, Pace& pace, Range range, FunctionRef<void(Range)> work) {
  float each = pace.nanoseconds_per_element.load(std::memory_order_relaxed);
  if (each >= 0 && each * static_cast<float>(range.size()) < serial_nanoseconds) {
    range.first = run_while_cheap(pace, range, work);
    if (range.empty()) return;
    each = pace.nanoseconds_per_element.load(std::memory_order_relaxed);
  }

  const auto size = static_cast<float>(range.size());
  const auto worthwhile =
      static_cast<Index>(each > 0 ? std::min(task_nanoseconds / each, size / 4) : 1);
  const Index grain =
      power_of_two_above(std::max(divide_up(range.size(), threads * tasks_per_thread), worthwhile));
  const Index first_task = range.first / grain;
  std::atomic<Index> busy_nanoseconds{0};
  parallel_for<tbb::auto_partitioner>(
      threads, divide_up(range.last, grain) - first_task, [&](Range tasks) {
        const Clock::time_point start = Clock::now();
        work(intersection(range,
                          {(first_task + tasks.first) * grain, (first_task + tasks.last) * grain}));
        busy_nanoseconds.fetch_add(static_cast<Index>(nanoseconds_since(start)),
                                   std::memory_order_relaxed);
      });
  pace.nanoseconds_per_element.store(static_cast<float>(busy_nanoseconds) / size,
                                     std::memory_order_relaxed);
}

}  // namespace trine::detail
