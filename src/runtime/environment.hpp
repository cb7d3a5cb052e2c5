#pragma once

#include <optional>
#include <string_view>

#include <trine/core/cpu_target.hpp>
#include <trine/core/mode.hpp>

namespace trine::detail {

enum class Compare { Off, Throw, Warn };

struct Environment {
  std::optional<Mode> mode;
  std::optional<int> threads;
  CpuTarget cpu_target = CpuTarget::Baseline;
  bool trace = false;
  Compare compare = Compare::Off;
  bool profile = false;
  const char* timeline_path = nullptr;  // if the profile goes to a file, and is not a table
};

// Throws if a TRINE_* variable is bad.
Environment read_environment();

// The variables are read once, unless one is bad.
inline const Environment& environment() {
  static const Environment settings = read_environment();
  return settings;
}

// While this lives, the thread is in the second run of TRINE_COMPARE, and has the baseline target.
class ReferenceRun {
 public:
  ReferenceRun() { active_ = true; }
  ReferenceRun(const ReferenceRun&) = delete;
  ReferenceRun& operator=(const ReferenceRun&) = delete;
  ~ReferenceRun() { active_ = false; }

  static bool is_active() { return active_; }

 private:
  static inline constinit thread_local bool active_ = false;
};

std::string_view name_of(CpuTarget target);

}  // namespace trine::detail
