// The two forms of a profile: a table, and a timeline in the Trace Event Format.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "runtime/profile.hpp"

namespace trine::detail {

// All calls of one routine in one mode.
struct ProfileRow {
  std::string name;
  std::string mode;
  bool runs_on_host = false;  // so that a call's time is all its own
  Index calls = 0;
  Seconds time{};
  Seconds copying_time{};  // is part of `time`
  Index bytes_reached = 0;
  std::array<Index, 3> bytes_copied{};  // by Direction
  Index calls_that_copied_user_memory = 0;
};

// One Array's traffic with the host.
struct Crossings {
  std::string array;
  Index array_bytes = 0;
  std::array<Index, 2> bytes{};                   // by Direction
  std::array<const ProfileRow*, 2> last_cause{};  // the same

  [[nodiscard]] bool are_repeated() const { return bytes[0] + bytes[1] >= 4 * array_bytes; }
};

struct TimelineEvent {
  const ProfileRow* row;
  int device;  // -1 for the host
  int track;   // a thread or a stream
  Seconds start;
  Seconds time;
  Index bytes;
  // For a copy.
  const char* array = nullptr;
  const char* why = nullptr;
  Direction direction = Direction::ToDevice;
};

std::string profile_table(std::vector<ProfileRow> rows, std::vector<Crossings> repeated);

// Throws std::system_error if the file cannot be written.
void write_timeline(const char* path, const std::vector<TimelineEvent>& events);

}  // namespace trine::detail
