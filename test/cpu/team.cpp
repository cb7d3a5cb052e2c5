// The threads that stay from one call to the next.
#include "cpu/team.hpp"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <chrono>
#include <mutex>
#include <set>
#include <stdexcept>
#include <thread>
#include <vector>

#include "cpu/threads.hpp"
#include "support/modes.hpp"

using trine::Index;
using trine::indices;
using trine::Mode;
using trine::detail::in_one_parallel_region;
using trine::detail::run_tasks;
using trine::detail::TeamState;

namespace {

int all_threads() { return trine::detail::usable_threads(0); }

// Gives up after long enough for any machine.
template <class Condition>
bool eventually(const Condition& holds) {
  for (int i = 0; i < 60'000 && !holds(); ++i)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return holds();
}

bool falls_asleep() {
  return eventually([] { return trine::detail::team_state(all_threads()) == TeamState::Asleep; });
}

// Runs one task on every thread, since each waits for all the others.
template <class Task>
bool meet(const Task& task) {
  std::atomic<int> arrived{0};
  std::atomic<bool> met{true};
  run_tasks(all_threads(), all_threads(), [&](Index /*task*/) {
    ++arrived;
    if (!eventually([&] { return arrived == all_threads(); })) met = false;
    task();
  });
  return met;
}

// Counts the wrong results of a series of short loops and sums, each of which reads the last.
int wrong_steps(Index size, int steps) {
  std::vector<Index> x(static_cast<std::size_t>(size));
  int wrong = 0;
  for (Index step = 1; step <= steps; ++step) {
    trine::for_each(
        Mode::ParallelCpu, [](Index i, Index& cell) { cell += i + 1; }, indices(size),
        trine::inout(x));
    const Index total = trine::sum(
        Mode::ParallelCpu, [step](Index cell) { return cell / step; }, x);
    wrong += total != size * (size + 1) / 2 ? 1 : 0;
  }
  return wrong;
}

}  // namespace

TEST_CASE("every task runs once, whether the threads are awake, leaving or asleep") {
  int wrong = 0;
  for (Index call = 0; call < 3000; ++call) {
    std::vector<int> runs(static_cast<std::size_t>(call % 71));
    run_tasks(all_threads(), std::ssize(runs), [&](Index i) { ++runs[i]; });
    wrong += std::ranges::count(runs, 1) != std::ssize(runs) ? 1 : 0;
    if (call % 8 == 0) std::this_thread::sleep_for(std::chrono::microseconds(call % 200));
  }
  CHECK(wrong == 0);
}

TEST_CASE("a series of short loops and sums covers every element once") {
  for (const Index size : {1, 100, 2047, 4099, 10'000, 30'011}) CHECK(wrong_steps(size, 300) == 0);
}

TEST_CASE("all threads come to a call, and leave after it") {
  for (int round = 0; round < 20; ++round) {
    REQUIRE(meet([] {}));
    if (round % 2 == 0) REQUIRE(falls_asleep());
  }
}

TEST_CASE("an exception from any thread reaches the caller, and only that call") {
  for (int round = 0; round < 20; ++round) {
    CHECK_THROWS_WITH_AS(meet([] { throw std::domain_error("mine"); }), "mine", std::domain_error);
    CHECK(wrong_steps(10'000, 2) == 0);
  }
}

TEST_CASE("the caller waits for a task that takes long") {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> ended{0};
  CHECK(meet([&] {
    if (std::this_thread::get_id() != caller)
      std::this_thread::sleep_for(std::chrono::milliseconds(30));
    ++ended;
  }));
  CHECK(ended == all_threads());
}

TEST_CASE("a routine that changes the rounding does not change that of the next call") {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<int> wrong{0};
  in_one_parallel_region(all_threads(), [&] {
    CHECK(meet([&] {
      if (std::this_thread::get_id() != caller) std::fesetround(FE_UPWARD);
    }));
    CHECK(meet([&] { wrong += std::fegetround() != FE_TONEAREST ? 1 : 0; }));
  });
  CHECK(wrong == 0);
}

TEST_CASE("several callers make short calls at once, in regions and outside") {
  std::atomic<int> wrong{0};
  const auto steps = [&] { wrong += wrong_steps(10'000, 300); };
  std::vector<std::thread> callers;
  for (int i = 0; i < 2; ++i) {
    callers.emplace_back(steps);
    callers.emplace_back([&] { in_one_parallel_region(all_threads(), steps); });
  }
  for (std::thread& caller : callers) caller.join();
  CHECK(wrong == 0);
}

TEST_CASE("a region keeps the threads until its body ends or throws") {
  const auto body = [] {
    in_one_parallel_region(all_threads(), [] { CHECK(wrong_steps(10'000, 50) == 0); });
    if (all_threads() > 1) CHECK(trine::detail::team_state(all_threads()) == TeamState::Awake);
    throw std::domain_error("mine");
  };
  CHECK_THROWS_AS(in_one_parallel_region(all_threads(), body), std::domain_error);
  CHECK(falls_asleep());
}

TEST_CASE("other oneTBB work gets a thread during a region") {
  if (all_threads() == 1) return;
  static std::atomic<bool> ran{false};
  tbb::task_arena other;
  in_one_parallel_region(all_threads(), [&] {
    CHECK(meet([] {}));
    other.enqueue([] { ran = true; });
    CHECK(eventually([] { return wrong_steps(10'000, 20) == 0 && ran; }));
  });
}

TEST_CASE("the program's own limit on oneTBB's threads holds") {
  REQUIRE(falls_asleep());
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, 1);
  std::mutex mutex;
  std::set<std::thread::id> seen;
  run_tasks(all_threads(), 32, [&](Index /*task*/) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    const std::scoped_lock lock(mutex);
    seen.insert(std::this_thread::get_id());
  });
  CHECK(seen == std::set{std::this_thread::get_id()});
}
