#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace trine::detail {

// A shared mutex that is granted in the order in which it was asked for, so that nobody starves:
// the ticket lock of Mellor-Crummey and Scott, with waiters that sleep.
class FairLock {
 public:
  void lock() { wait_until(left_, tickets_++); }

  bool try_lock() {
    Ticket idle = left_;
    return tickets_.compare_exchange_strong(idle, idle + 1);
  }

  void unlock() {
    ++admitted_;
    ++left_;
    wake();
  }

  void lock_shared() {
    wait_until(admitted_, tickets_++);
    ++admitted_;
    wake();
  }

  void unlock_shared() {
    ++left_;
    wake();
  }

 private:
  using Ticket = std::uint32_t;

  void wait_until(const std::atomic<Ticket>& turn, Ticket own) {
    if (turn == own) return;
    std::unique_lock lock(mutex_);
    ++sleepers_;
    changed_.wait(lock, [&] { return turn == own; });
    --sleepers_;
  }

  void wake() {
    if (sleepers_ == 0) return;
    const std::scoped_lock lock(mutex_);
    changed_.notify_all();
  }

  std::atomic<Ticket> tickets_{0};
  std::atomic<Ticket> admitted_{0};  // the tickets that no longer keep a sharer out
  std::atomic<Ticket> left_{0};      // the tickets whose holders have unlocked
  std::atomic<int> sleepers_{0};
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace trine::detail
