// Times a stream's kernels for the profile, by events that are read once the kernels are done.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "device/device.hpp"
#include "runtime/profile.hpp"

namespace trine::detail {

// It lasts as long as the process, and reads what is left at exit.
class KernelTimer {
 public:
  explicit KernelTimer(Device& device) : device_(device) {}

  // `launch` queues the kernels, after which the queue's next fence is to have this serial.
  void time(Stream stream, std::uint64_t serial, Index elements, FunctionRef<void()> launch);
  // Call when the stream gets other work, or must wait, so that no kernel is charged for that.
  void note_other_work() { follows_kernel_ = false; }
  // Waits for the kernels up to the fence, and reads each while the later ones run.
  void read_through(std::uint64_t serial);

 private:
  // Launches that are likely to take the same time.
  struct Kind {
    ProfileRow* row;
    Index elements;
    friend bool operator<(const Kind& a, const Kind& b) {
      return std::pair(a.row, a.elements) < std::pair(b.row, b.elements);
    }
  };

  struct History {
    Seconds last_time{};
    Index timed = 0;
    Index launches = 0;
  };

  struct Timed {
    Kind kind;
    std::uint64_t serial;
    Event start;  // null if it is the end of the one before
    Event end;
  };

  // Needs `mutex_`. Returns a time to use in place of a measurement, if there is one.
  std::optional<Seconds> estimate(const Kind& kind);
  void set_origin();
  Event record(Stream stream);
  void read_oldest();

  Device& device_;
  std::atomic<bool> follows_kernel_{false};

  std::mutex reading_;  // guards the next two, and is taken first
  Event last_read_ = nullptr;
  ProfileClock::time_point last_read_time_;

  std::mutex mutex_;  // guards the rest
  bool has_origin_ = false;
  std::deque<Timed> unread_;
  std::vector<Event> spare_;
  std::map<Kind, History> histories_;
};

}  // namespace trine::detail
