#include "runtime/profile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include <trine/data/lease.hpp>

#include "runtime/global.hpp"
#include "runtime/message.hpp"
#include "runtime/platform.hpp"
#include "runtime/profile_report.hpp"

namespace trine::detail {
namespace {

constexpr std::size_t most_events = 1'000'000;

thread_local ProfiledCall* current_call = nullptr;

void report_at_exit();

class Profile {
 public:
  Profile() { std::atexit(report_at_exit); }

  // One routine may have several CallNames, from different files.
  ProfileRow& row_for(const CallName& name, Mode mode) {
    ProfileRow*& known = known_[{name, mode}];
    if (known == nullptr) {
      known = &row_named(describe(name), to_string(mode));
      known->runs_on_host = mode != Mode::ParallelGpu;
    }
    return *known;
  }

  ProfileRow& row_named(const std::string& name, const std::string& mode) {
    return rows_.try_emplace({name, mode}, ProfileRow{name, mode}).first->second;
  }

  // `key` is an address that stands for a thread or a stream.
  void add(TimelineEvent event, const void* key, ProfileClock::time_point start) {
    if (environment().timeline_path == nullptr || ++event_count_ > most_events) return;
    event.track = tracks_.try_emplace(key, static_cast<int>(tracks_.size()) + 1).first->second;
    event.start = start - origin_;
    if (event.array != nullptr) event.array = labels_.emplace(event.array).first->c_str();
    events_.push_back(event);
  }

  void count_crossing(const Storage& storage, Direction direction, Index bytes,
                      const ProfileRow& cause) {
    Crossings& crossings = crossings_[&storage];
    if (crossings.array.empty()) crossings.array = describe(&storage);
    crossings.array_bytes = std::max(crossings.array_bytes, array_bytes_of(storage));
    crossings.bytes[static_cast<std::size_t>(direction)] += bytes;
    crossings.last_cause[static_cast<std::size_t>(direction)] = &cause;
  }

  void retire(const Storage* storage) {
    const auto entry = crossings_.extract(storage);
    if (entry && entry.mapped().are_repeated()) repeated_.push_back(entry.mapped());
  }

  void report() {
    if (watch_.in_forked_child()) return;
    if (const char* path = environment().timeline_path) return save_timeline(path);
    while (!crossings_.empty()) retire(crossings_.begin()->first);
    std::vector<ProfileRow> rows;
    for (const auto& [key, row] : rows_) rows.push_back(row);
    std::fputs(profile_table(rows, repeated_).c_str(), stderr);
  }

 private:
  void save_timeline(const char* path) const {
    try {
      write_timeline(path, events_);
    } catch (const std::system_error& error) {
      fmt::print(stderr, "trine: the profile could not be written to {}: {}\n",
                 detail::quoted(path), error.what());
    }
    if (event_count_ > most_events)
      fmt::print(stderr, "trine: the profile has the first {} of {} events\n", most_events,
                 event_count_);
  }

  ForkWatch watch_;
  ProfileClock::time_point origin_ = ProfileClock::now();
  std::map<std::pair<std::string, std::string>, ProfileRow> rows_;
  std::map<std::pair<CallName, Mode>, ProfileRow*> known_;
  std::map<const Storage*, Crossings> crossings_;
  std::vector<Crossings> repeated_;
  std::map<const void*, int> tracks_;
  std::set<std::string> labels_;
  std::vector<TimelineEvent> events_;
  std::size_t event_count_ = 0;
};

void report_at_exit() { Global<Profile>()->report(); }

}  // namespace

Index bytes_reached_by(const Job& job) {
  Index bytes = 0;
  for (const Access& access : job.accesses)
    bytes += access.region.size() * access.region.element_bytes *
             (int{access.reads()} + int{access.writes()});
  return bytes;
}

void ProfiledCall::begin(const Job& job, Mode mode) {
  row_ = &Global<Profile>()->row_for(CallName::of(job), mode);
  outer_ = std::exchange(current_call, this);
  bytes_reached_ = bytes_reached_by(job);
  start_ = ProfileClock::now();
}

void ProfiledCall::end() noexcept {
  const Seconds time = ProfileClock::now() - start_;
  current_call = outer_;
  const Global<Profile> profile;
  ++row_->calls;
  row_->bytes_reached += bytes_reached_;
  row_->calls_that_copied_user_memory += copied_user_memory_ ? 1 : 0;
  if (row_->runs_on_host) row_->time += time;
  profile->add({row_, -1, 0, {}, time, bytes_reached_}, &current_call, start_);
}

ProfileRow* ProfiledCall::current_row() {
  return current_call != nullptr ? current_call->row_ : nullptr;
}

void ProfiledCall::note_host_work(ProfileClock::time_point start) {
  if (current_call == nullptr) return;
  const Global<Profile> locked;
  current_row()->time += ProfileClock::now() - start;
}

void ProfiledCall::note_copy(const Storage* storage, const char* why, Direction direction,
                             Index bytes, ProfileClock::time_point start) {
  const Seconds time =
      start != ProfileClock::time_point{} ? ProfileClock::now() - start : Seconds{};
  const Global<Profile> profile;
  ProfileRow& row =
      current_call != nullptr ? *current_row() : profile->row_named("views and lent pointers", "");
  row.calls += current_call != nullptr ? 0 : 1;
  row.copying_time += time;
  if (!row.runs_on_host) row.time += time;
  row.bytes_copied[static_cast<std::size_t>(direction)] += bytes;
  const bool is_array = storage != nullptr && array_bytes_of(*storage) > 0;
  if (is_array && direction != Direction::BetweenDevices)
    profile->count_crossing(*storage, direction, bytes, row);
  if (!is_array && current_call != nullptr) current_call->copied_user_memory_ = true;
  const std::string label(label_of(storage));
  profile->add({&row, -1, 0, {}, time, bytes, label.c_str(), why, direction}, &current_call,
               time > Seconds{} ? start : ProfileClock::now());
}

void profile_kernel(ProfileRow& row, int device, const void* stream, ProfileClock::time_point start,
                    Seconds time) {
  const Global<Profile> profile;
  row.time += time;
  profile->add({&row, device, 0, {}, time, 0}, stream, start);
}

void profile_array_end(const Storage* storage) { Global<Profile>()->retire(storage); }

}  // namespace trine::detail
