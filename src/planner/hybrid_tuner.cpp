#include "planner/hybrid_tuner.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include <trine/order/tree.hpp>

#include "device/tuning.hpp"
#include "runtime/global.hpp"

namespace trine::detail {
namespace {

using namespace device_tuning;

// Times are in seconds per element, and 0 until measured.
struct History {
  double shared = 0;
  double alone = 0;
  double device_portion = 0;  // in the latest shared call
  int calls = 0;

  [[nodiscard]] Processors next() const {
    // The first call pays for loading the kernel. Where both did much, neither can win alone.
    if (calls < 2 || std::min(device_portion, 1 - device_portion) > minor_portion)
      return Processors::CpuAndGpu;
    if (alone != 0 && (shared < alone) != (calls % retry_period == 0)) return Processors::CpuAndGpu;
    return device_portion > 0.5 ? Processors::GpuOnly : Processors::CpuOnly;
  }

  void note(bool was_shared, double time, double portion) {
    double& same_way = was_shared ? shared : alone;
    // The routine's cost has changed, so the other way's time no longer compares.
    if (calls >= 2 && same_way != 0 &&
        std::max(time / same_way, same_way / time) > changed_cost_factor)
      *this = {.calls = 1};
    same_way = time;
    if (was_shared) device_portion = portion;
    ++calls;
  }
};

// One history for each routine and each power of two of its size.
struct Histories : std::map<std::pair<const void*, int>, History> {
  History& of(const Job& job) { return (*this)[{job.identity, floor_log2(job.shape.size())}]; }
};

}  // namespace

HybridTuner::HybridTuner(const Job& job)
    : job_(job), processors_(Global<Histories>()->of(job).next()) {}

void HybridTuner::finish(std::chrono::duration<double> time, double device_portion) const {
  Global<Histories>()->of(job_).note(processors_ == Processors::CpuAndGpu,
                                     time.count() / static_cast<double>(job_.shape.size()),
                                     device_portion);
}

}  // namespace trine::detail
