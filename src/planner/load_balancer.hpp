#pragma once

#include <algorithm>
#include <chrono>

#include <trine/core/shape.hpp>

#include "device/tuning.hpp"

namespace trine::detail {

// Divides a call between the CPU and the devices by the rates that they show as it runs. The
// threads that compute are also those that feed the devices, so they compute when they would wait.
class LoadBalancer {
 public:
  using Clock = std::chrono::steady_clock;

  explicit LoadBalancer(Index first_cpu_rows) : cpu_rows_(first_cpu_rows) {}

  void note_cpu_piece(Index rows, Clock::time_point started) {
    const double time = seconds_since(started);
    cpu_seconds_ += time;
    cpu_rate_ = static_cast<double>(rows) / time;
    using namespace device_tuning;
    const double wanted = std::max(least_cpu_seconds, seconds_since(start_) * cpu_piece_fraction);
    cpu_rows_ =
        std::clamp(static_cast<Index>(cpu_rate_ * wanted), Index{1}, cpu_piece_growth * cpu_rows_);
    measured_ = measured_ || cpu_rows_ < 2 * rows;
  }

  void note_copying(Clock::time_point started) { copying_seconds_ += seconds_since(started); }
  void note_submitted(Index rows) { submitted_ += rows; }
  void note_retired(Index rows) { retired_ += rows; }

  [[nodiscard]] double device_portion(Index rows) const {
    return static_cast<double>(submitted_) / static_cast<double>(rows);
  }

  // Whether the CPU's rate is due to be measured, even though a device could take a piece.
  [[nodiscard]] bool cpu_is_due() const {
    return submitted_ > 0 &&
           (!measured_ || cpu_seconds_ < seconds_since(start_) * device_tuning::cpu_probe_fraction);
  }

  // Whether copying rows for a device takes the CPU about as long as computing them.
  [[nodiscard]] bool copying_is_a_loss() const {
    return retired_ > 0 && measured_ &&
           copying_seconds_ * cpu_rate_ >
               device_tuning::most_copying_fraction * static_cast<double>(submitted_);
  }

  // Whether a device should get `rows` more, of `left` that nobody has yet.
  [[nodiscard]] bool device_should_take(Index rows, Index left) const {
    if (retired_ == 0) return submitted_ == 0;
    const double device_finish = static_cast<double>(submitted_ - retired_ + rows) / device_rate();
    return !copying_is_a_loss() && device_finish * cpu_rate_ <= static_cast<double>(left);
  }

  [[nodiscard]] Index cpu_should_take(Index left) const {
    if (copying_is_a_loss()) return left;
    const double portion = retired_ == 0 ? 0.5 : cpu_rate_ / (cpu_rate_ + device_rate());
    const auto fair =
        static_cast<Index>(portion * static_cast<double>(left + submitted_ - retired_));
    return std::clamp(std::min(fair, cpu_rows_), Index{1}, left);
  }

 private:
  static double seconds_since(Clock::time_point time) {
    return std::max(1e-9, std::chrono::duration<double>(Clock::now() - time).count());
  }

  [[nodiscard]] double device_rate() const {
    return static_cast<double>(retired_) / seconds_since(start_);
  }

  Clock::time_point start_ = Clock::now();
  Index cpu_rows_;
  double cpu_rate_ = 0;  // rows per second, in the latest piece
  double cpu_seconds_ = 0;
  bool measured_ = false;  // whether a CPU piece has been long enough to trust
  double copying_seconds_ = 0;
  Index submitted_ = 0;
  Index retired_ = 0;
};

}  // namespace trine::detail
