#include "device/queue.hpp"

#include <algorithm>

#include "device/recent_calls.hpp"
#include "runtime/global.hpp"
#include "runtime/message.hpp"
#include "runtime/trace.hpp"

namespace trine::detail {
namespace {

std::atomic<int> executor_queues_in_use{0};

using SpareQueues = Global<std::vector<Queue*>>;

}  // namespace

bool Fence::known_done() const { return queue == nullptr || queue->done_ >= serial; }

bool Fence::done() const { return known_done() || queue->reach(serial, Waiting::No); }

void Fence::wait() const {
  if (!known_done()) queue->reach(serial, Waiting::Yes);
}

Queue::Queue(Device& device, Kind kind)
    : device_(device),
      kind_(kind),
      stream_(kind == Kind::User ? nullptr : device.create_stream()),
      arrivals_(device.create_counter()),
      timer_(environment().profile ? new KernelTimer(device) : nullptr) {}

std::shared_ptr<Queue> Queue::for_executor(Device& device, Stream stream) {
  const Kind kind = stream != nullptr ? Kind::User : Kind::Executor;
  Queue* queue = nullptr;
  {
    // A spare queue with a fault is not reused, or its next executor would report it.
    const SpareQueues spare;
    const auto idle = std::ranges::find_if(*spare, [&](Queue* other) {
      return &other->device_ == &device && other->kind_ == kind && other->latest().done() &&
             !other->faults_.has_untold_fault();
    });
    if (idle != spare->end()) {
      queue = *idle;
      spare->erase(idle);
    }
  }
  if (queue == nullptr) queue = new Queue(device, kind);
  if (stream != nullptr) {
    const std::scoped_lock lock(queue->mutex_);
    queue->stream_ = stream;
    queue->per_thread_ = device.is_per_thread(stream);
    queue->followed_.clear();
  }
  ++executor_queues_in_use;
  return {queue, [](Queue* finished) {
            --executor_queues_in_use;
            SpareQueues()->push_back(finished);
          }};
}

void Queue::refuse_capture(const char* verb) const {
  if (!is_capturing()) return;
  raise(
      ErrorCode::InvalidArgument,
      "{}: the executor's stream is being captured into a CUDA graph, which Trine does not support",
      verb);
}

void Queue::launch(Job& job, Piece& piece, Suspects& suspects, Fence& done, bool& started) {
  const auto launch_with = [&](Fault* slot, Fence& logged) {
    const auto finish = [&] {
      counters.kernel_launches += static_cast<std::uint64_t>(piece.launches);
      started = started || piece.launches > 0;
      logged = done = next_fence();
    };
    piece.stream = stream_;
    piece.fault = slot;
    piece.arrivals = arrivals_;
    note_launch(job, {this, marked_ + 1});
    try {
      if (timer_ == nullptr) {
        device_.launch(job, piece);
      } else {
        // The user may have put work of their own on their stream.
        if (has_user_stream()) timer_->note_other_work();
        timer_->time(stream_, marked_ + 1, piece.rows.size() * row_size(job.shape),
                     [&] { device_.launch(job, piece); });
      }
    } catch (...) {
      finish();
      throw;
    }
    finish();
  };
  std::unique_lock one_at_a_time(arrivals_mutex_, std::defer_lock);
  if (per_thread_ && job.result_bytes > 0) {
    one_at_a_time.lock();
    order_after(latest());
  }
  if (job.may_fault) {
    faults_.run(CallName::of(job), suspects, launch_with);
  } else {
    launch_with(nullptr, done);
  }
}

void Queue::record_for_other_queues() {
  if (executor_queues_in_use > 1 && done_ < marked_) record_latest();
}

Fence Queue::mark() {
  if (timer_ != nullptr) timer_->note_other_work();
  return next_fence();
}

Fence Queue::next_fence() {
  if (kind_ != Kind::User) return {this, ++marked_};
  // The user may destroy the stream at any time after the call, so nothing can be left for later.
  const std::scoped_lock lock(mutex_);
  // A fence stands for all earlier ones, which may be on other threads' streams.
  if (per_thread_ && done_ < marked_)
    device_.order_after(stream_,
                        records_[(next_record_ + records_.size() - 1) % records_.size()].event);
  ++marked_;
  return {this, record().serial};
}

void Queue::order_after(const Fence& fence) {
  if (follows(fence)) return;
  if (timer_ != nullptr) timer_->note_other_work();
  if (per_thread_) return device_.order_after(stream_, fence.queue->event_for(fence.serial));
  const auto followed = [&] { return std::ranges::find(followed_, fence.queue, &Fence::queue); };
  {
    const std::scoped_lock lock(mutex_);
    if (followed() != followed_.end() && followed()->serial >= fence.serial) return;
  }
  device_.order_after(stream_, fence.queue->event_for(fence.serial));
  const std::scoped_lock lock(mutex_);
  std::erase_if(followed_,
                [&](const Fence& old) { return old.queue == fence.queue || old.known_done(); });
  followed_.push_back(fence);
}

void Queue::drain() {
  refuse_capture("wait");
  const std::uint64_t serial = marked_;
  if (per_thread_) latest().wait();
  if (timer_ != nullptr) timer_->read_through(serial);
  device_.reach(stream_, Waiting::Yes);
  note_done(serial);
  faults_.throw_own_fault();
}

const Queue::Record* Queue::earliest_record_of(std::uint64_t serial) const {
  const Record* earliest = nullptr;
  for (const Record& each : records_) {
    if (each.serial >= serial && (earliest == nullptr || each.serial < earliest->serial)) {
      earliest = &each;
    }
  }
  return earliest;
}

const Queue::Record& Queue::record() {
  Record& next = records_[next_record_];
  if (next.event == nullptr) next.event = device_.create_event();
  const std::uint64_t serial = marked_;
  device_.record(stream_, next.event);
  next.serial = serial;
  next_record_ = (next_record_ + 1) % records_.size();
  return next;
}

Event Queue::event_for(std::uint64_t serial) {
  const std::scoped_lock lock(mutex_);
  const Record* found = earliest_record_of(serial);
  return found != nullptr ? found->event : record().event;
}

bool Queue::reach(std::uint64_t serial, Waiting waiting) {
  if (timer_ != nullptr && waiting == Waiting::Yes) timer_->read_through(serial);
  Record target{nullptr, marked_};
  {
    const std::scoped_lock lock(mutex_);
    if (const Record* found = earliest_record_of(serial)) target = *found;
  }
  const bool done = target.event != nullptr ? device_.reach(target.event, waiting)
                                            : device_.reach(stream_, waiting);
  if (done) note_done(target.serial);
  return done;
}

void Queue::note_done(std::uint64_t serial) {
  std::uint64_t known = done_;
  while (known < serial && !done_.compare_exchange_weak(known, serial)) {
  }
}

}  // namespace trine::detail
