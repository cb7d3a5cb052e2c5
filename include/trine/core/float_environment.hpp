#pragma once

#include <cstdint>

#include <trine/core/config.hpp>

namespace trine::detail {

// While it lives, this thread rounds to nearest and keeps subnormals. Which exceptions trap, and
// which have been raised, it leaves alone.
class DefaultFloatEnvironment {
 public:
  DefaultFloatEnvironment() : callers_(set_defaults()) {}
  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;
  ~DefaultFloatEnvironment() {
    if (callers_ != 0) restore(callers_);
  }

 private:
  // Returns the control bits that it cleared.
  static std::uint64_t set_defaults() noexcept;
  static void restore(std::uint64_t bits) noexcept;

  std::uint64_t callers_;
};

}  // namespace trine::detail
