#pragma once

#include <chrono>

#include <trine/launch/job.hpp>

namespace trine::detail {

enum class Processors { CpuAndGpu, GpuOnly, CpuOnly };

// Who runs one call under `.use_cpu`. Using both takes small pieces and some probing, which a far
// faster side does not repay. So where one side did most of the work, the next calls of the same
// routine try that side alone, and then follow the faster way.
class HybridTuner {
 public:
  explicit HybridTuner(const Job& job);

  [[nodiscard]] Processors processors() const { return processors_; }

  // `device_portion` is the fraction of the rows that the devices ran.
  void finish(std::chrono::duration<double> time, double device_portion) const;

 private:
  const Job& job_;
  Processors processors_;
};

}  // namespace trine::detail
