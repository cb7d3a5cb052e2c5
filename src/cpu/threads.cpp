// The thread pools, on oneTBB.
#include "cpu/threads.hpp"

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
#include <optional>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/launch/cpu/tuning.hpp>

#include "cpu/task_ranges.hpp"
#include "runtime/environment.hpp"
#include "runtime/platform.hpp"

namespace trine::detail {
namespace {

using namespace cpu_tuning;
using Clock = std::chrono::steady_clock;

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
// waits for it must not pick up the caller's other tasks. Tasks get the caller's rounding.
// The partitioners that have affinity leak memory whenever a worker does not come.
void parallel_for(int threads, Index count, FunctionRef<void(Index)> task) {
  Pool& pool = pool_of(threads);
  ++pool.callers;
  const std::unique_ptr<Pool, decltype([](Pool* left) { --left->callers; })> leave(&pool);
  tbb::task_group_context context(tbb::task_group_context::isolated,
                                  tbb::task_group_context::fp_settings);
  pool.arena.execute([&] {
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(Index{0}, count, task, tbb::simple_partitioner{}, context); });
  });
}

int level_above(Index count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

// Runs this thread's own range of tasks, and then helps with the others'. Returns the time.
template <class Task>
float work_through(TaskRanges& ranges, int threads, const Task& task) {
  const int own = tbb::this_task_arena::current_thread_index();
  std::optional<Clock::time_point> start;
  for (int i = 0; i < threads; ++i) {
    while (const std::optional<Index> taken = ranges.take((own + i) % threads, i == 0)) {
      if (!start) start = Clock::now();
      task(*taken);
      if (tbb::is_current_task_group_canceling()) return 0;  // another task threw
    }
  }
  return start ? nanoseconds_since(*start) : 0;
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
  if (threads == 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) task(i);
  } else {
    parallel_for(threads, count, task);
  }
}

void run_tasks_without_waiting(int threads, Index count, FunctionRef<void(Index)> task) {
  const bool alone =
      threads == 1 || count <= 1 || threads_lost_in_fork() || pool_of(threads).callers > 0;
  run_tasks(alone ? 1 : threads, count, task);
}

Range run_while_cheap(CostEstimate& cost, Range range, FunctionRef<void(Range)> work) {
  const float known = cost.nanoseconds_per_element.load(std::memory_order_relaxed);
  if (known < 0 || known * static_cast<float>(range.size()) >= serial_nanoseconds) return range;
  const Clock::time_point start = Clock::now();
  const Index sample = Index{1} << std::max(level_above(range.size()) - sample_level, 0);
  Index done = range.first;
  for (const Index next : {std::min(range.last, (done / sample + 1) * sample), range.last}) {
    work({done, next});
    done = next;
    const float elapsed = nanoseconds_since(start);
    const float each = elapsed / static_cast<float>(done - range.first);
    // The sample is too short to judge by, unless it was long in itself.
    const bool costly = elapsed > task_nanoseconds &&
                        each * static_cast<float>(range.last - done) > 2 * serial_nanoseconds;
    if (costly || done == range.last) {
      cost.nanoseconds_per_element.store(each, std::memory_order_relaxed);
      break;
    }
  }
  return {done, range.last};
}

int task_level(int threads, const CostEstimate& cost, Index size, std::size_t result_bytes) {
  const Index tasks_per_thread =
      std::clamp(partial_result_bytes / static_cast<Index>(result_bytes), least_tasks, most_tasks);
  const float each = cost.nanoseconds_per_element.load(std::memory_order_relaxed);
  const auto worthwhile = static_cast<Index>(
      each > 0 ? std::min(task_nanoseconds / each, static_cast<float>(size) / least_tasks) : 1);
  return level_above(std::max(divide_up(size, threads * tasks_per_thread), worthwhile));
}

void run_with_stealing(int threads, CostEstimate& cost, Range range, int level,
                       FunctionRef<void(Range)> work) {
  const Index first_task = range.first >> level;
  const Index count = ((range.last - 1) >> level) + 1 - first_task;
  const auto task = [=](Index i) {
    work(intersection(range, {(first_task + i) << level, (first_task + i + 1) << level}));
  };
  TaskRanges ranges(threads, count);
  alignas(128) std::atomic<Index> busy_nanoseconds{0};
  const auto join = [&](Index /*seat*/) {
    const auto time = static_cast<Index>(work_through(ranges, threads, task));
    if (time > 0) busy_nanoseconds.fetch_add(time, std::memory_order_relaxed);
  };
  parallel_for(threads, std::min(count, Index{threads}), join);
  cost.nanoseconds_per_element.store(
      static_cast<float>(busy_nanoseconds) / static_cast<float>(range.size()),
      std::memory_order_relaxed);
}

void run_ranges_in_parallel(int threads, CostEstimate& cost, Range range,
                            FunctionRef<void(Range)> work) {
  const Range rest = run_while_cheap(cost, range, work);
  if (!rest.empty())
    run_with_stealing(threads, cost, rest, task_level(threads, cost, rest.size()), work);
}

}  // namespace trine::detail
