// Ties a Fault that a kernel reports to the call that queued it, and to the data that depends on
// it.
#pragma once

#include <array>
#include <atomic>
#include <bitset>
#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>
#include <vector>

#include <trine/core/function_ref.hpp>
#include <trine/core/guard.hpp>

#include "device/device.hpp"
#include "device/fence.hpp"
#include "runtime/call_name.hpp"

namespace trine::detail {

class FaultLog;

// A launch that has met a fault. It lasts as long as the process.
struct FailedLaunch {
  FaultLog& log;
  Fault fault;
  CallName call;
  std::uint64_t thread;  // that made the call

  // Throws the fault itself, once, in that thread. Otherwise says that `data` is incomplete.
  [[noreturn]] void raise_for(std::string_view data) const;
};

// How many launches that may fault can be unfinished on one queue. The next waits for them.
inline constexpr std::size_t fault_slots = 256;

// Launches that may yet turn out to have failed, and on which some data depends.
class Suspects {
 public:
  [[nodiscard]] bool empty() const { return sets_.empty() && failed_ == nullptr; }
  void add(const Suspects& others);
  // Forgets those that are known to have ended well. Returns one that has failed, or null.
  const FailedLaunch* settle(Waiting waiting);

 private:
  friend class FaultLog;

  // Bit k stands for the log's launch number `latest - k`.
  struct Launches {
    FaultLog* log;
    std::uint64_t latest;
    std::bitset<fault_slots> members;
  };

  void add(Launches added);

  std::vector<Launches> sets_;  // one for each log
  const FailedLaunch* failed_ = nullptr;
};

// The launches of one queue that may fault, numbered in order. Each has a slot to report to.
class FaultLog {
 public:
  // `finished` is the serial of the latest fence that the queue is known to have reached.
  FaultLog(Device& device, const std::atomic<std::uint64_t>& finished);

  // Calls `launch`, which must set `done` even if it throws, and adds it to the suspects.
  void run(const CallName& call, Suspects& suspects, FunctionRef<void(Fault*, Fence& done)> launch);

  // Throws a fault of this thread's finished launches that it has not yet been told of.
  void throw_own_fault();
  [[nodiscard]] bool has_untold_fault();

 private:
  friend struct FailedLaunch;
  friend class Suspects;

  struct Entry {
    Fence done;
    CallName call;
    std::uint64_t thread;
  };

  void read_finished_slots();  // needs the lock
  // These two take the lock only if there is news, or has ever been a failure.
  void catch_up();
  [[nodiscard]] const FailedLaunch* failed_among(const Suspects::Launches& launches);

  void finish(std::uint64_t launch);

  Fault* slots_;  // pinned
  const std::atomic<std::uint64_t>& finished_;

  // Written under the lock.
  std::atomic<std::uint64_t> next_{0};
  std::atomic<std::uint64_t> first_unread_{0};
  std::atomic<std::uint64_t> finished_when_read_{0};
  std::atomic<bool> has_failed_{false};

  std::mutex mutex_;  // guards the rest
  std::array<Entry, fault_slots> entries_{};
  std::map<std::uint64_t, FailedLaunch> failed_;
  std::map<std::uint64_t, const FailedLaunch*> untold_;  // each thread's first
};

}  // namespace trine::detail
