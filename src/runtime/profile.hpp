// What TRINE_PROFILE records. While it is off, all of this does nothing.
#pragma once

#include <chrono>

#include <trine/core/mode.hpp>
#include <trine/launch/job.hpp>

#include "runtime/call_name.hpp"
#include "runtime/environment.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {

struct ProfileRow;

using ProfileClock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// The start of something that may be profiled.
inline ProfileClock::time_point profile_now() {
  return environment().profile ? ProfileClock::now() : ProfileClock::time_point{};
}

// What the call reads and what it writes, added up.
Index bytes_reached_by(const Job& job);

// While this lives, what this thread copies and launches counts for the call.
class ProfiledCall {
 public:
  ProfiledCall(const Job& job, Mode mode) {
    if (environment().profile) begin(job, mode);
  }
  ProfiledCall(const ProfiledCall&) = delete;
  ProfiledCall& operator=(const ProfiledCall&) = delete;
  ~ProfiledCall() {
    if (row_ != nullptr) end();
  }

  void set_bytes_reached(Index bytes) { bytes_reached_ = bytes; }

  // The row of this thread's call, or null.
  static ProfileRow* current_row();

  // These count from `start` until now. The first is for the CPU's share of a GPU call.
  static void note_host_work(ProfileClock::time_point start);
  static void note_copy(const Storage* storage, const char* why, Direction direction, Index bytes,
                        ProfileClock::time_point start);

 private:
  void begin(const Job& job, Mode mode);
  void end() noexcept;

  ProfileRow* row_ = nullptr;
  ProfiledCall* outer_ = nullptr;
  ProfileClock::time_point start_;
  Index bytes_reached_ = 0;
  bool copied_user_memory_ = false;
};

// `stream` only tells a device's streams apart.
void profile_kernel(ProfileRow& row, int device, const void* stream, ProfileClock::time_point start,
                    Seconds time);

// Call before a Storage that has crossed the bus is destroyed.
void profile_array_end(const Storage* storage);

// What the profile asks of a Storage. It is 0 for one that stands for the user's memory.
Index array_bytes_of(const Storage& storage);

}  // namespace trine::detail
