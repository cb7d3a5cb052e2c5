#include "planner/hybrid_tuner.hpp"

#include <map>
#include <mutex>
#include <utility>

#include <trine/order/tree.hpp>

namespace trine::detail {
namespace {

// Times are in seconds per element, and 0 until measured.
struct History {
  double shared = 0;
  double alone = 0;
  double device_portion = 0;  // in the latest shared call
  int calls = 0;

  [[nodiscard]] Processors next() const {
    constexpr int retry_period = 32;
    // The first call pays for loading the kernel. Where both did much, neither can win alone.
    if (calls < 2 || (device_portion > 0.25 && device_portion < 0.75)) return Processors::CpuAndGpu;
    if (alone != 0 && (shared < alone) != (calls % retry_period == 0)) return Processors::CpuAndGpu;
    return device_portion > 0.5 ? Processors::GpuOnly : Processors::CpuOnly;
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
struct Histories {
  std::mutex mutex;
  std::map<std::pair<const void*, int>, History> all;

  History& of(const Job& job) { return all[{job.identity, floor_log2(job.shape.size())}]; }
};

Histories& histories() {
  static auto& instance = *new Histories;
  return instance;
}

}  // namespace

HybridTuner::HybridTuner(const Job& job) : job_(job) {
  const std::scoped_lock lock(histories().mutex);
  processors_ = histories().of(job).next();
}

void HybridTuner::finish(std::chrono::duration<double> time, double device_portion) const {
  const std::scoped_lock lock(histories().mutex);
  histories().of(job_).note(processors_ == Processors::CpuAndGpu,
                            time.count() / static_cast<double>(job_.shape.size()), device_portion);
}

}  // namespace trine::detail
