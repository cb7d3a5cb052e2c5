#pragma once

#include <optional>
#include <string_view>

#include <trine/backend/cpu_target.hpp>
#include <trine/core/mode.hpp>

namespace trine::detail {

struct Environment {
  std::optional<Mode> mode;
  std::optional<int> threads;
  CpuTarget cpu_target = CpuTarget::Baseline;
  bool trace = false;
};

// Throws if a TRINE_* variable is bad.
Environment read_environment();

// The variables are read once, unless one is bad.
inline const Environment& environment() {
  static const Environment settings = read_environment();
  return settings;
}

std::string_view name_of(CpuTarget target);

}  // namespace trine::detail
