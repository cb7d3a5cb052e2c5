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

// The TRINE_* variables, read once. Throws each time if one is bad.
const Environment& environment();

std::string_view name_of(CpuTarget target);

}  // namespace trine::detail
