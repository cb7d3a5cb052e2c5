// Whether a loop is worth several threads, and how it is cut into tasks.
#include "cpu/threads.hpp"

#include <tbb/info.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <cstring>

#include <trine/launch/cpu/tuning.hpp>

#include "cpu/clock.hpp"
#include "cpu/team.hpp"
#include "runtime/environment.hpp"
#include "runtime/host_limits.hpp"

namespace trine::detail {
namespace {

using namespace cpu_tuning;

int most_threads() {
  static const int count = [] {
    const int cores = tbb::info::default_concurrency();
    return std::min({cores, cpu_quota().value_or(cores), environment().threads.value_or(cores)});
  }();
  return count;
}

int level_above(Index count) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(count - 1)));
}

// Negative if it is not known.
float expected_nanoseconds(const CostEstimate& cost, Index size) {
  return cost.nanoseconds_per_element.load(std::memory_order_relaxed) * static_cast<float>(size);
}

// When this thread last ended a call that threads at hand would have helped.
thread_local CpuClock::time_point last_missed_chance;

// A short call is not worth waking the threads for, but a series of them is.
bool is_worth_threads(int threads, float nanoseconds) {
  if (nanoseconds < 0 || nanoseconds >= serial_nanoseconds) return true;
  if (nanoseconds < awake_serial_nanoseconds) return false;
  const TeamState state = team_state(threads);
  return state == TeamState::Awake ||
         (state == TeamState::Asleep && nanoseconds_since(last_missed_chance) < linger_nanoseconds);
}

// A loop whose parts fit the threads' caches seems too cheap for them. Moving it back and forth
// would be slowest of all, so what it cost on one thread is forgotten only slowly.
void note_shared_run(CostEstimate& cost, Index size, float nanoseconds) {
  const auto elements = static_cast<float>(size);
  float alone = std::min(cost.alone.load(std::memory_order_relaxed), serial_nanoseconds / elements);
  alone = alone * elements < awake_serial_nanoseconds ? 0 : alone * remembered_cost;
  cost.alone.store(alone, std::memory_order_relaxed);
  cost.was_shared.store(true, std::memory_order_relaxed);
  cost.nanoseconds_per_element.store(std::max(nanoseconds / elements, alone),
                                     std::memory_order_relaxed);
}

// The first run on one thread also fetches the data from the others, so the second is believed.
void note_lone_run(CostEstimate& cost, float each, float nanoseconds) {
  if (cost.was_shared.load(std::memory_order_relaxed)) {
    cost.was_shared.store(false, std::memory_order_relaxed);
    if (nanoseconds < 2 * serial_nanoseconds) return;
  }
  cost.nanoseconds_per_element.store(each, std::memory_order_relaxed);
  cost.alone.store(each, std::memory_order_relaxed);
}

// Whatever the count, a thread gets the same elements of every range of this size.
void run_in_equal_parts(int threads, CostEstimate& cost, Range range, Index count,
                        FunctionRef<void(Range)> work) {
  const auto task = [=](Index i) {
    const auto cut = [&](Index part) {
      const Index at = range.first + range.size() * part / count;
      return part == count ? at : std::max(range.first, at - at % cut_multiple);
    };
    if (const Range part{cut(i), cut(i + 1)}; !part.empty()) work(part);
  };
  note_shared_run(cost, range.size(), run_on_team(threads, count, task));
}

}  // namespace

int usable_threads(int wanted) {
  return wanted == 0 ? most_threads() : std::min(wanted, most_threads());
}

void run_tasks(int threads, Index count, FunctionRef<void(Index)> task) {
  if (threads == 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) task(i);
  } else {
    run_on_team(threads, count, task);
  }
}

void run_tasks_without_waiting(int threads, Index count, FunctionRef<void(Index)> task) {
  if (threads == 1 || count <= 1 || threads_lost_in_fork()) {
    run_tasks(1, count, task);
  } else {
    run_on_team(threads, count, task, WhenTaken::RunAlone);
  }
}

void zero_bytes(int threads, std::byte* first, Index count) {
  const Index tasks = count < least_shared_zeroing_bytes ? 1 : threads;
  run_tasks_without_waiting(threads, tasks, [=](Index i) {
    const Range part{count * i / tasks, count * (i + 1) / tasks};
    std::memset(first + part.first, 0, static_cast<std::size_t>(part.size()));
  });
}

Range run_while_cheap(int threads, CostEstimate& cost, Range range, FunctionRef<void(Range)> work) {
  if (is_worth_threads(threads, expected_nanoseconds(cost, range.size()))) return range;
  const CpuClock::time_point start = CpuClock::now();
  const Index sample = Index{1} << std::max(level_above(range.size()) - sample_level, 0);
  Index done = range.first;
  for (const Index next : {std::min(range.last, (done / sample + 1) * sample), range.last}) {
    work({done, next});
    done = next;
    const CpuClock::time_point now = CpuClock::now();
    const float elapsed = nanoseconds_between(start, now);
    const float each = elapsed / static_cast<float>(done - range.first);
    // The sample is too short to judge by, unless it was long in itself.
    const bool costly = elapsed > task_nanoseconds &&
                        each * static_cast<float>(range.last - done) > 2 * serial_nanoseconds;
    if (costly || done == range.last) {
      note_lone_run(cost, each, each * static_cast<float>(range.size()));
      if (elapsed >= awake_serial_nanoseconds) last_missed_chance = now;
      break;
    }
  }
  return {done, range.last};
}

int task_level(int threads, const CostEstimate& cost, Index size, std::size_t result_bytes) {
  const Index tasks_per_thread =
      std::clamp(partial_result_bytes / static_cast<Index>(result_bytes), least_tasks, most_tasks);
  const float each = cost.nanoseconds_per_element.load(std::memory_order_relaxed);
  const Index fewest = size < threads * least_share ? least_tasks : 2 * Index{threads};
  const auto worthwhile =
      static_cast<Index>(each > 0 ? std::min(task_nanoseconds / each,
                                             static_cast<float>(size) / static_cast<float>(fewest))
                                  : 1);
  return level_above(std::max(divide_up(size, threads * tasks_per_thread), worthwhile));
}

void run_with_stealing(int threads, CostEstimate& cost, Range range, int level,
                       FunctionRef<void(Range)> work) {
  const Index first_task = range.first >> level;
  const Index count = ((range.last - 1) >> level) + 1 - first_task;
  const auto task = [=](Index i) {
    work(intersection(range, {(first_task + i) << level, (first_task + i + 1) << level}));
  };
  note_shared_run(cost, range.size(), run_on_team(threads, count, task));
}

void run_ranges_in_parallel(int threads, CostEstimate& cost, Range range,
                            FunctionRef<void(Range)> work) {
  const Range rest = run_while_cheap(threads, cost, range, work);
  if (rest.empty()) return;
  const float tasks_each =
      expected_nanoseconds(cost, rest.size()) / (task_nanoseconds * static_cast<float>(threads));
  if (tasks_each > 0 && tasks_each < least_tasks && rest.size() >= threads * least_share) {
    const Index count = threads * std::max(static_cast<Index>(tasks_each), Index{1});
    run_in_equal_parts(threads, cost, rest, count, work);
  } else {
    run_with_stealing(threads, cost, rest, task_level(threads, cost, rest.size()), work);
  }
}

}  // namespace trine::detail
