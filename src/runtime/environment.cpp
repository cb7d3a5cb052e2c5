// Settings that arrive as text: mode names and the TRINE_* variables.
#include "runtime/environment.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <system_error>

#include "runtime/message.hpp"
#include "runtime/platform.hpp"

namespace trine {
namespace {

constexpr std::array<std::string_view, 3> mode_names{"single-cpu", "parallel-cpu", "parallel-gpu"};
constexpr std::array<std::string_view, 3> target_names{"baseline", "avx2", "avx512"};
constexpr std::array<std::string_view, 6> switch_names{"0", "1", "off", "on", "false", "true"};
constexpr std::array<std::string_view, 7> compare_names{"0",     "1",    "off", "on",
                                                        "false", "true", "warn"};

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view space = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
  return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string folded(std::string_view text) {
  std::string result;
  for (const char c : trimmed(text)) {
    if (c != '-' && c != '_')
      result += static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return result;
}

template <std::size_t Count>
std::size_t choose(const std::array<std::string_view, Count>& names, std::string_view text,
                   ErrorCode code, std::string_view subject) {
  const auto found = std::ranges::find(names, folded(text), folded);
  if (found == names.end()) {
    detail::raise(code, "unknown {} {}; the valid ones are {}", subject, detail::quoted(text),
                  fmt::join(names, ", "));
  }
  return static_cast<std::size_t>(found - names.begin());
}

// Empty if it is not set.
std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Trine sets none
  return trimmed(value != nullptr ? value : "");
}

template <std::size_t Count>
std::optional<std::size_t> choice_in(const char* name,
                                     const std::array<std::string_view, Count>& names) {
  if (variable(name).empty()) return std::nullopt;
  return choose(names, variable(name), ErrorCode::BadEnvironment, fmt::format("{} value", name));
}

std::optional<int> thread_variable() {
  const std::string_view text = variable("TRINE_THREADS");
  if (text.empty()) return std::nullopt;
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) {
    detail::raise(ErrorCode::BadEnvironment,
                  "TRINE_THREADS is {}; it must be a whole number, at least 1",
                  detail::quoted(text));
  }
  return count;
}

// The file is written at exit, but a path that cannot be written is refused now.
const char* timeline_path(std::string_view text) {
  const std::string path = std::filesystem::absolute(text).string();
  const bool existed = std::ifstream(path).is_open();
  if (!std::ofstream(path, std::ios::app)) {
    detail::raise(ErrorCode::BadEnvironment, "TRINE_PROFILE names {}, which cannot be written: {}",
                  detail::quoted(text), std::generic_category().message(errno));
  }
  if (!existed) std::remove(path.c_str());
  static const auto& kept = *new std::string(path);
  return kept.c_str();
}

void read_profile_variable(detail::Environment& settings) {
  const std::string_view text = variable("TRINE_PROFILE");
  if (folded(text).ends_with(".json")) {
    settings.timeline_path = timeline_path(text);
    settings.profile = true;
  } else if (!text.empty()) {
    const auto found = std::ranges::find(switch_names, folded(text));
    if (found == switch_names.end()) {
      detail::raise(ErrorCode::BadEnvironment,
                    "TRINE_PROFILE is {}; it must be 0, 1, or the name of a .json file",
                    detail::quoted(text));
    }
    settings.profile = (found - switch_names.begin()) % 2 == 1;
  }
}

}  // namespace

Mode parse_mode(std::string_view text) {
  return static_cast<Mode>(choose(mode_names, text, ErrorCode::InvalidArgument, "mode"));
}

std::string to_string(Mode mode) {
  const auto index = static_cast<std::size_t>(mode);
  if (index >= mode_names.size()) {
    detail::raise(ErrorCode::InvalidArgument, "unknown mode {}; the valid ones are {}",
                  static_cast<int>(mode), fmt::join(mode_names, ", "));
  }
  return std::string(mode_names[index]);
}

namespace detail {

Environment read_environment() {
  Environment result;
  if (const auto mode = choice_in("TRINE_MODE", mode_names)) result.mode = static_cast<Mode>(*mode);
  result.threads = thread_variable();
  result.cpu_target = widest_cpu_target();
  if (const auto target = choice_in("TRINE_CPU_TARGET", target_names)) {
    result.cpu_target = std::min(result.cpu_target, static_cast<CpuTarget>(*target));
  }
  result.trace = choice_in("TRINE_TRACE", switch_names).value_or(0) % 2 == 1;
  const std::size_t compare = choice_in("TRINE_COMPARE", compare_names).value_or(0);
  if (compare % 2 == 1) result.compare = Compare::Throw;
  if (compare_names[compare] == "warn") result.compare = Compare::Warn;
  read_profile_variable(result);
  return result;
}

bool is_reference_run() {
  return environment().compare != Compare::Off && ReferenceRun::is_active();
}

CpuTarget cpu_target() {
  return is_reference_run() ? CpuTarget::Baseline : environment().cpu_target;
}

std::string_view name_of(CpuTarget target) {
  return target_names[static_cast<std::size_t>(target)];
}

}  // namespace detail
}  // namespace trine
