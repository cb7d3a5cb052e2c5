// A member of a team is a oneTBB task that watches its seat for work, and ends when none comes.
// The caller deals tasks to every seat, filled or not, and whoever is idle takes what is left. So
// it waits only for tasks that have started, never for a thread to arrive.
#include "cpu/team.hpp"

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include <trine/core/error.hpp>
#include <trine/core/float_environment.hpp>
#include <trine/launch/cpu/tuning.hpp>

#include "cpu/clock.hpp"
#include "cpu/task_run.hpp"
#include "cpu/threads.hpp"
#include "runtime/host_limits.hpp"
#include "runtime/platform.hpp"

namespace trine::detail {
namespace {

using namespace cpu_tuning;
using Task = FunctionRef<void(Index)>;

// Two cache lines, since processors fetch them in pairs.
constexpr std::size_t apart = 128;

void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __asm__ volatile("yield");
#endif
}

// Counts itself for as long as it lives.
class Presence {
 public:
  explicit Presence(std::atomic<int>& count) : count_(count), is_first_(count++ == 0) {}
  Presence(const Presence&) = delete;
  Presence& operator=(const Presence&) = delete;
  ~Presence() { --count_; }

  [[nodiscard]] bool is_first() const { return is_first_; }

 private:
  std::atomic<int>& count_;
  bool is_first_;
};

std::atomic<const ForkWatch*> first_use{nullptr};
std::atomic<int> largest_team{1};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps the threads' lines apart
class Team {
 public:
  // An arena of k threads creates at most k - 1, and none until it is used. oneTBB ends the
  // process if one cannot start, so the team is no larger than there is room for.
  void start(int threads) {
    static const ForkWatch watch;
    if (watch.in_forked_child()) fail(ErrorCode::ModeUnavailable, threads_lost_message);
    std::call_once(started_, [&] {
      first_use = &watch;
      if (const int present = largest_team; threads > present)
        threads = present + startable_threads(threads - present, worker_stack_bytes());
      if (threads == 1) return;
      seats_ = std::vector<Seat>(static_cast<std::size_t>(threads));
      arena_.initialize(threads);
      if (threads > largest_team) largest_team = threads;
    });
  }

  [[nodiscard]] TeamState state() const {
    if (callers_ > 0) return TeamState::Taken;
    return members_ > 0 || regions_ > 0 ? TeamState::Awake : TeamState::Asleep;
  }

  [[nodiscard]] bool has_members() const { return members_ > 0; }

  void keep_during(FunctionRef<void()> body) {
    const Presence region(regions_);
    body();
  }

  float run(Index count, Task task, WhenTaken when_taken) {
    const Presence caller(callers_);
    if (size() > 1 && caller.is_first()) return lead(count, task);
    if (size() > 1 && when_taken == WhenTaken::Share) return share(count, task);
    const CpuClock::time_point start = CpuClock::now();
    for (Index i = 0; i < count; ++i) task(i);
    return nanoseconds_since(start);
  }

 private:
  // The caller has the first. Its holder adds to the totals, which run on from call to call.
  struct alignas(apart) Seat {
    TaskRun tasks;
    std::atomic<Index> finished{0};
    std::atomic<Index> busy_nanoseconds{0};
  };

  struct Stint {
    Index tasks = 0;
    float nanoseconds = 0;
  };

  [[nodiscard]] int size() const { return static_cast<int>(seats_.size()); }
  Seat& seat(int number) { return seats_[static_cast<std::size_t>(number)]; }

  [[nodiscard]] Index total(std::atomic<Index> Seat::*counter) const {
    Index sum = 0;
    for (const Seat& each : seats_) sum += (each.*counter).load();
    return sum;
  }

  [[nodiscard]] bool has_work() const {
    return std::ranges::any_of(seats_, [](const Seat& each) { return !each.tasks.empty(); });
  }

  float lead(Index count, Task task) {
    task_ = task;
    calls_.store(calls_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    const Index seats = size();
    for (int i = 0; i < seats; ++i)
      seat(i).tasks.deal({divide_up(count * i, seats), divide_up(count * (i + 1), seats)});
    dealt_ += count;
    recruit();
    const Stint own = work_through(0, 0);
    help_others(0);
    wait_for_tasks();

    const Index busy_before = std::exchange(busy_nanoseconds_, total(&Seat::busy_nanoseconds));
    if (failed_.load(std::memory_order_relaxed)) {
      failed_ = false;
      std::rethrow_exception(std::exchange(exception_, nullptr));
    }
    // Only the caller's tasks tell of a short call, and only everyone's of an uneven one.
    const float each = own.nanoseconds / static_cast<float>(std::max(own.tasks, Index{1}));
    return std::max((each - taking_nanoseconds) * static_cast<float>(count),
                    static_cast<float>(busy_nanoseconds_ - busy_before));
  }

  // Runs what is left at the owner's seat. The call cannot end before these tasks are counted.
  Stint work_through(int owner, int own) {
    Stint stint;
    TaskRun& tasks = seat(owner).tasks;
    std::optional<Index> taken = tasks.take(owner == own);
    if (!taken) return stint;
    const DefaultFloatEnvironment defaults;
    const CpuClock::time_point start = CpuClock::now();
    for (; taken; taken = tasks.take(owner == own), ++stint.tasks) {
      try {
        if (!failed_.load(std::memory_order_relaxed)) (*task_)(*taken);
      } catch (...) {
        if (!failed_.exchange(true)) exception_ = std::current_exception();
      }
    }
    stint.nanoseconds = nanoseconds_since(start);
    if (stint.nanoseconds > joining_nanoseconds)
      seat(own).busy_nanoseconds += static_cast<Index>(stint.nanoseconds - joining_nanoseconds);
    seat(own).finished += stint.tasks;
    if (caller_sleeps_) {
      const std::scoped_lock lock(mutex_);
      progress_.notify_one();
    }
    return stint;
  }

  // Returns whether there was anything to do.
  bool help_others(int own) {
    Index tasks = 0;
    for (int i = 1; i < size(); ++i) {
      const int owner = own + i < size() ? own + i : own + i - size();
      if (!seat(owner).tasks.empty()) tasks += work_through(owner, own).tasks;
    }
    return tasks > 0;
  }

  void wait_for_tasks() {
    const auto done = [&] { return total(&Seat::finished) == dealt_; };
    const CpuClock::time_point start = CpuClock::now();
    while (!done()) {
      const float waited = nanoseconds_since(start);
      if (waited < linger_nanoseconds) {
        relax();
      } else if (waited < most_wait_nanoseconds) {
        std::this_thread::yield();
      } else {
        std::unique_lock lock(mutex_);
        caller_sleeps_ = true;
        progress_.wait(lock, done);
        caller_sleeps_ = false;
      }
    }
  }

  // Each member invites two more, so that the caller can get on with its tasks.
  void recruit() noexcept {
    // Either this sees that a member has left, or that member sees the tasks.
    order_stores_before_loads();
    int members = members_;
    if (members == size() - 1) return;
    // oneTBB would start a thread for a queued task even where the program allows none.
    const std::size_t allowed =
        std::min(seats_.size(),
                 tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
    for (int invited = 0; invited < 2 && std::cmp_less(members + 1, allowed);) {
      if (!members_.compare_exchange_weak(members, members + 1)) continue;
      try {
        arena_.enqueue([this] { serve(); });
      } catch (const std::exception&) {  // the threads that are here do the work
        --members_;
        return;
      }
      ++invited;
      ++members;
    }
  }

  static void order_stores_before_loads() {
#if !defined(__SANITIZE_THREAD__)  // which has no fences; a missed task only runs elsewhere
    std::atomic_thread_fence(std::memory_order_seq_cst);
#endif
  }

  void serve() {
    if (has_work()) recruit();
    linger(tbb::this_task_arena::current_thread_index());
    --members_;
    order_stores_before_loads();
    if (has_work()) recruit();
  }

  // Looking at other seats slows their holders, so a member does so only now and then.
  void linger(int own) {
    const CpuClock::time_point arrived = CpuClock::now();
    CpuClock::time_point active = arrived;
    Index calls = calls_.load(std::memory_order_relaxed);
    for (CpuClock::time_point looked{};;) {
      const Stint stint = work_through(own, own);
      CpuClock::time_point now = CpuClock::now();
      const bool has_stayed_long = nanoseconds_between(arrived, now) > most_stay_nanoseconds;
      if (stint.tasks > 0) active = looked = now;
      if (stint.nanoseconds < patience_nanoseconds && !has_stayed_long &&
          nanoseconds_between(looked, now) < patience_nanoseconds) {
        relax();
        continue;
      }
      const bool helped = help_others(own);
      looked = now = CpuClock::now();
      const Index calls_before = std::exchange(calls, calls_.load(std::memory_order_relaxed));
      if (helped || calls != calls_before) active = now;
      if (has_stayed_long || sharers_ > 0) return;
      if (nanoseconds_between(active, now) > linger_nanoseconds) {
        if (regions_ == 0) return;
        std::this_thread::yield();
      }
    }
  }

  // A nested or concurrent call is an ordinary loop, for which idle members leave. It is isolated
  // twice over: the caller's cancellation must not cut it short, and a thread that waits for it
  // must not pick up the caller's other tasks. Tasks get the caller's rounding.
  float share(Index count, Task task) {
    const Presence sharer(sharers_);
    std::atomic<Index> busy_nanoseconds{0};
    const auto timed = [&](Index i) {
      const CpuClock::time_point start = CpuClock::now();
      task(i);
      busy_nanoseconds += static_cast<Index>(nanoseconds_since(start));
    };
    tbb::task_group_context context(tbb::task_group_context::isolated,
                                    tbb::task_group_context::fp_settings);
    arena_.execute([&] {
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(Index{0}, count, timed, tbb::simple_partitioner{}, context); });
    });
    return static_cast<float>(busy_nanoseconds);
  }

  // What seldom changes.
  std::once_flag started_;
  tbb::task_arena arena_;
  std::vector<Seat> seats_;
  std::atomic<int> members_{0};  // with those that are invited
  std::atomic<int> regions_{0};
  std::atomic<int> sharers_{0};
  std::atomic<bool> failed_{false};
  std::atomic<bool> caller_sleeps_{false};
  std::exception_ptr exception_;
  std::mutex mutex_;
  std::condition_variable progress_;

  // What members read of each call.
  alignas(apart) std::optional<Task> task_;
  std::atomic<Index> calls_{0};

  // What only callers touch.
  alignas(apart) std::atomic<int> callers_{0};
  Index dealt_ = 0;
  Index busy_nanoseconds_ = 0;
};

// Members run this library's code, so it gives them a moment to leave before it is unloaded. The
// teams are never destroyed, so that a call from a static destructor still works.
class Farewell {
 public:
  explicit Farewell(const std::vector<Team>& teams) : teams_(teams) {}
  Farewell(const Farewell&) = delete;
  Farewell& operator=(const Farewell&) = delete;
  ~Farewell() {
    const CpuClock::time_point start = CpuClock::now();
    while (!threads_lost_in_fork() && std::ranges::any_of(teams_, &Team::has_members) &&
           nanoseconds_since(start) < most_stay_nanoseconds)
      std::this_thread::yield();
  }

 private:
  const std::vector<Team>& teams_;
};

Team& team_of(int threads) {
  static auto& teams = *new std::vector<Team>(static_cast<std::size_t>(usable_threads(0)));
  static const Farewell farewell(teams);
  return teams[static_cast<std::size_t>(threads) - 1];
}

}  // namespace

const char* const threads_lost_message =
    "parallel-cpu cannot run: this process was forked after its parent had used threads, which do "
    "not survive a fork";

bool threads_lost_in_fork() {
  const ForkWatch* watch = first_use;
  return watch != nullptr && watch->in_forked_child();
}

std::size_t worker_stack_bytes() {
  return tbb::global_control::active_value(tbb::global_control::thread_stack_size);
}

int threads_already_started() { return largest_team; }

void in_one_parallel_region(int threads, FunctionRef<void()> body) {
  if (threads <= 1) return body();
  team_of(threads).keep_during(body);
}

TeamState team_state(int threads) { return team_of(threads).state(); }

float run_on_team(int threads, Index count, Task task, WhenTaken when_taken) {
  Team& team = team_of(threads);
  team.start(threads);
  return team.run(count, task, when_taken);
}

}  // namespace trine::detail
