#pragma once

#include <chrono>

#include <trine/backend/job.hpp>

namespace trine::detail {

// Whether one call under `.use_cpu` is to be shared. Sharing takes small pieces and some probing,
// which a short call or a far faster device does not repay, so calls of the same routine are timed
// both ways and follow the faster.
class SharingTrial {
 public:
  explicit SharingTrial(const Job& job);

  [[nodiscard]] bool shares() const { return shares_; }

  // `device_portion` is the fraction of the rows that the devices ran.
  void finish(double device_portion) const;

 private:
  const Job& job_;
  bool shares_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace trine::detail
