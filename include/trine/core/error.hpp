#pragma once

#include <stdexcept>
#include <string>

#include <trine/core/requirements.hpp>

namespace trine {

enum class ErrorCode {
  InvalidArgument,  // a value that no call could accept
  ShapeMismatch,    // arguments whose extents do not agree
  Overlap,          // one argument writes what another reaches
  OutOfRange,       // an index, offset or slice outside its array
  Busy,             // a live view conflicts with the request
  Incomplete,       // a failed call left the data unfinished
  ModeUnavailable,
  BadEnvironment,  // a TRINE_* variable holds a bad value
  OutOfMemory,
  Device,         // the GPU or its driver reported a failure
  OtherRank,      // another MPI rank threw something that is not an Error
  DifferentBits,  // TRINE_COMPARE found a result that one core does not give
};

// The type of every failure that Trine reports.
class Error : public std::runtime_error {
 public:
  Error(ErrorCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  [[nodiscard]] ErrorCode code() const noexcept { return code_; }

 private:
  ErrorCode code_;
};

namespace detail {

// Throws from out of line, which keeps the caller small.
[[noreturn]] void fail(ErrorCode code, const char* message);

}  // namespace detail
}  // namespace trine
