#include "planner/sharing.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <trine/backend/tree.hpp>

namespace trine::detail {
namespace {

// Times are in seconds per element, and 0 until measured.
struct History {
  double shared = 0;
  double alone = 0;
  double device_portion = 0;  // in the latest shared call
  int calls = 0;

  [[nodiscard]] bool next_shares() const {
    constexpr int retry_period = 32;
    // The first call pays for loading the kernel. Where the CPU did much, alone cannot win.
    if (calls < 2 || device_portion < 0.6) return true;
    return alone != 0 && (shared < alone) != (calls % retry_period == 0);
  }

  void note(bool was_shared, double time, double portion) {
    double& same_way = was_shared ? shared : alone;
    // The routine's cost has changed, so the other way's time no longer compares.
    if (calls >= 2 && same_way != 0 && (time > 2 * same_way || 2 * time < same_way))
      *this = {.calls = 1};
    same_way = time;
    if (was_shared) device_portion = portion;
    ++calls;
  }
};

// One history for each routine and each power of two of its size.
template <class Use>
auto with_history(const Job& job, const Use& use) {
  static auto& mutex = *new std::mutex;
  static auto& histories = *new std::map<std::pair<const void*, int>, History>;
  const std::scoped_lock lock(mutex);
  return use(histories[{job.identity, floor_log2(job.shape.size())}]);
}

}  // namespace

SharingTrial::SharingTrial(const Job& job)
    : job_(job),
      shares_(with_history(job, [](const History& history) { return history.next_shares(); })) {}

void SharingTrial::finish(double device_portion) const {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start_;
  with_history(job_, [&](History& history) {
    history.note(shares_, time.count() / static_cast<double>(job_.shape.size()), device_portion);
  });
}

}  // namespace trine::detail
