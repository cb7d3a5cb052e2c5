#include "device/kernel_timer.hpp"

#include <cstdlib>
#include <limits>
#include <utility>

#include <trine/core/error.hpp>

#include "runtime/global.hpp"
#include "runtime/platform.hpp"

namespace trine::detail {
namespace {

// About as many launches as the driver lets a stream hold, so the oldest is done by then.
constexpr std::size_t most_unread = 1024;

// An event delays the next kernel by a few microseconds. So for a table, a short kernel that has
// been timed often is timed only now and then, and otherwise counts with its last time.
constexpr Seconds most_sampled_time = std::chrono::microseconds(200);
constexpr Index sampling_period = 11;
constexpr std::size_t most_histories = 4096;

void read_all_timers();

struct Timers {
  // CUDA and the profile have started by now, so this runs before either ends.
  Timers() { std::atexit(read_all_timers); }

  ForkWatch watch;
  std::vector<KernelTimer*> all;
};

void read_all_timers() {
  const Timers timers = *Global<Timers>();
  if (timers.watch.in_forked_child()) return;
  try {
    for (KernelTimer* timer : timers.all)
      timer->read_through(std::numeric_limits<std::uint64_t>::max());
  } catch (const Error&) {  // the device has failed, and the profile lacks its last kernels
  }
}

ProfileClock::duration between(Device& device, Event first, Event second) {
  return std::chrono::round<ProfileClock::duration>(Seconds(device.seconds_between(first, second)));
}

}  // namespace

// An event on an idle stream ties the device's clock to the host's.
void KernelTimer::set_origin() {
  last_read_ = record(device_.create_stream());
  device_.reach(last_read_, Waiting::Yes);
  last_read_time_ = ProfileClock::now();
  has_origin_ = true;
  Global<Timers>()->all.push_back(this);
}

Event KernelTimer::record(Stream stream) {
  if (spare_.empty()) spare_.push_back(device_.create_timing_event());
  Event event = spare_.back();
  device_.record(stream, event);
  spare_.pop_back();
  return event;
}

std::optional<Seconds> KernelTimer::estimate(const Kind& kind) {
  const auto found = histories_.find(kind);
  if (found == histories_.end()) return std::nullopt;
  History& history = found->second;
  if (history.timed < sampling_period || history.last_time > most_sampled_time ||
      ++history.launches % sampling_period == 0)
    return std::nullopt;
  return history.last_time;
}

void KernelTimer::time(Stream stream, std::uint64_t serial, Index elements,
                       FunctionRef<void()> launch) {
  ProfileRow* row = ProfiledCall::current_row();
  if (row == nullptr) return launch();
  std::unique_lock lock(mutex_);
  if (const std::optional<Seconds> time = estimate({row, elements})) {
    follows_kernel_ = false;
    launch();
    return profile_kernel(*row, device_.ordinal(), this, {}, *time);
  }
  if (!has_origin_) set_origin();
  // Behind a kernel that is still running, one event does for both.
  const bool follows = follows_kernel_.exchange(true) && !unread_.empty() &&
                       !device_.reach(unread_.back().end, Waiting::No);
  Event start = follows ? nullptr : record(stream);
  launch();
  unread_.push_back({{row, elements}, serial, start, record(stream)});
  if (unread_.size() <= most_unread || !device_.reach(unread_.front().end, Waiting::No)) return;
  const std::uint64_t oldest = unread_.front().serial;
  lock.unlock();
  read_through(oldest);
}

// A thread that finds another one reading leaves the rest to a later turn.
void KernelTimer::read_through(std::uint64_t serial) {
  const std::unique_lock reading(reading_, std::try_to_lock);
  const auto has_more = [&] {
    const std::scoped_lock lock(mutex_);
    return !unread_.empty() && unread_.front().serial <= serial;
  };
  while (reading && has_more()) read_oldest();
}

void KernelTimer::read_oldest() {
  std::unique_lock lock(mutex_);
  const Timed timed = unread_.front();
  lock.unlock();
  device_.reach(timed.end, Waiting::Yes);
  auto start = last_read_time_;
  if (timed.start != nullptr) start += between(device_, last_read_, timed.start);
  const auto time = between(device_, timed.start != nullptr ? timed.start : last_read_, timed.end);
  profile_kernel(*timed.kind.row, device_.ordinal(), this, start, time);
  last_read_time_ = start + time;
  lock.lock();
  unread_.pop_front();
  // A replay counts as one element, however often it runs.
  if (environment().timeline_path == nullptr && timed.kind.elements > 1) {
    if (histories_.size() == most_histories) histories_.clear();
    History& history = histories_[timed.kind];
    history.last_time = time;
    ++history.timed;
  }
  spare_.push_back(std::exchange(last_read_, timed.end));
  if (timed.start != nullptr) spare_.push_back(timed.start);
}

}  // namespace trine::detail
