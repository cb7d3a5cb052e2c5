#include "device/fault_log.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "runtime/message.hpp"

namespace trine::detail {
namespace {

// A std::thread::id would not do, since a new thread may take over that of one that has ended.
std::uint64_t this_thread() {
  static std::atomic<std::uint64_t> count{0};
  thread_local const std::uint64_t own = ++count;
  return own;
}

[[noreturn]] void throw_fault_of(const FailedLaunch& launch) {
  throw EarlierError(ErrorCode::OutOfRange, located(describe(launch.fault), launch.call));
}

}  // namespace

void FailedLaunch::raise_for(std::string_view data) const {
  if (thread == this_thread()) {
    const std::scoped_lock lock(log.mutex_);
    if (log.untold_.erase(thread) > 0) throw_fault_of(*this);
  }
  raise(ErrorCode::Incomplete,
        "{} was left incomplete by a call that failed ({}: {}); write it again with out()", data,
        describe(call), describe(fault));
}

void Suspects::add(const Suspects& others) {
  if (failed_ == nullptr) failed_ = others.failed_;
  for (const Launches& launches : others.sets_) add(launches);
}

void Suspects::add(Launches added) {
  const auto kept = std::ranges::find(sets_, added.log, &Launches::log);
  if (kept == sets_.end()) {
    sets_.push_back(added);
    return;
  }
  if (kept->latest < added.latest) std::swap(*kept, added);
  const std::uint64_t distance = kept->latest - added.latest;
  if (distance > 0) {
    // The bits that are shifted out stand for launches whose slots have been read.
    if (failed_ == nullptr) failed_ = added.log->failed_among(added);
    added.members <<= distance;
  }
  kept->members |= added.members;
}

const FailedLaunch* Suspects::settle(Waiting waiting) {
  for (const Launches& launches : sets_) {
    if (waiting == Waiting::Yes) launches.log->finish(launches.latest);
  }
  std::erase_if(sets_, [&](const Launches& launches) {
    FaultLog& log = *launches.log;
    log.catch_up();
    const bool all_read = launches.latest < log.first_unread_;
    if (failed_ == nullptr) failed_ = log.failed_among(launches);
    return all_read;
  });
  return failed_;
}

FaultLog::FaultLog(Device& device, const std::atomic<std::uint64_t>& finished)
    : slots_(reinterpret_cast<Fault*>(device.allocate_pinned(fault_slots * sizeof(Fault)))),
      finished_(finished) {
  std::uninitialized_default_construct_n(slots_, fault_slots);
}

void FaultLog::run(const CallName& call, Suspects& suspects,
                   FunctionRef<void(Fault*, Fence& done)> launch) {
  std::unique_lock lock(mutex_);
  while (next_ - first_unread_ == fault_slots) {
    const Fence oldest = entries_[first_unread_ % fault_slots].done;
    lock.unlock();
    oldest.wait();
    lock.lock();
    read_finished_slots();
  }
  // The lock is kept, so that launches are numbered in the order in which they run.
  const std::uint64_t number = next_++;
  Entry& entry = entries_[number % fault_slots] = {{}, call, this_thread()};
  launch(&slots_[number % fault_slots], entry.done);
  lock.unlock();
  suspects.add({this, number, 1});
}

void FaultLog::throw_own_fault() {
  if (next_ == 0) return;
  const std::scoped_lock lock(mutex_);
  read_finished_slots();
  if (const auto own = untold_.extract(this_thread())) throw_fault_of(*own.mapped());
}

bool FaultLog::has_untold_fault() {
  const std::scoped_lock lock(mutex_);
  read_finished_slots();
  return !untold_.empty();
}

void FaultLog::read_finished_slots() {
  const std::uint64_t finished = finished_;
  std::uint64_t number = first_unread_;
  for (; number < next_; ++number) {
    const Entry& entry = entries_[number % fault_slots];
    if (!entry.done.known_done()) break;
    Fault& slot = slots_[number % fault_slots];
    if (slot.kind == FaultKind::None) continue;
    has_failed_ = true;
    const FailedLaunch failed{*this, std::exchange(slot, {}), entry.call, entry.thread};
    untold_.emplace(entry.thread, &failed_.emplace(number, failed).first->second);
  }
  first_unread_ = number;
  finished_when_read_ = finished;
}

void FaultLog::catch_up() {
  if (finished_when_read_ == finished_) return;
  const std::scoped_lock lock(mutex_);
  read_finished_slots();
}

const FailedLaunch* FaultLog::failed_among(const Suspects::Launches& launches) {
  if (!has_failed_) return nullptr;
  const std::scoped_lock lock(mutex_);
  const std::uint64_t first =
      launches.latest - std::min<std::uint64_t>(launches.latest, fault_slots - 1);
  for (auto each = failed_.lower_bound(first);
       each != failed_.end() && each->first <= launches.latest; ++each) {
    if (launches.members[launches.latest - each->first]) return &each->second;
  }
  return nullptr;
}

void FaultLog::finish(std::uint64_t launch) {
  std::unique_lock lock(mutex_);
  const Fence done = launch >= first_unread_ ? entries_[launch % fault_slots].done : Fence{};
  lock.unlock();
  done.wait();
}

}  // namespace trine::detail
