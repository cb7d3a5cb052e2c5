#pragma once

#include <chrono>

#include <trine/launch/job.hpp>

namespace trine::detail {

enum class Takers { Both, DevicesAlone, CpuAlone };

// Who runs one call under `.use_cpu`. Sharing takes small pieces and some probing, which a far
// faster side does not repay. So where one side did most of the work, the next calls of the same
// routine try that side alone, and then follow the faster way.
class SharingTrial {
 public:
  explicit SharingTrial(const Job& job);

  [[nodiscard]] Takers takers() const { return takers_; }

  // `device_portion` is the fraction of the rows that the devices ran.
  void finish(std::chrono::duration<double> time, double device_portion) const;

 private:
  const Job& job_;
  Takers takers_;
};

}  // namespace trine::detail
