// The wording that errors and the trace share.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <string>
#include <string_view>
#include <utility>

#include <trine/core/error.hpp>
#include <trine/core/shape.hpp>
#include <trine/data/region.hpp>
#include <trine/launch/job.hpp>

#include "runtime/call_name.hpp"

namespace trine::detail {

template <class... Values>
[[noreturn]] void raise(ErrorCode code, fmt::format_string<Values...> text, Values&&... values) {
  throw Error(code, fmt::format(text, std::forward<Values>(values)...));
}

// The user's text in quotes, with control characters escaped.
std::string quoted(std::string_view text);

// Such as `3 x 4`.
std::string describe(const Shape& shape);

// Such as `Array "heat"`, or `an Array`. A null storage is the user's memory.
std::string describe(const Storage* storage);

std::string describe(const Fault& fault);

// What throw_fault throws.
struct FaultError : Error {
  explicit FaultError(const Fault& met) : Error(ErrorCode::OutOfRange, describe(met)), fault(met) {}
  Fault fault;
};

// Such as `argument 2 ("heat")`.
std::string describe_argument(int position, const Storage* storage);

}  // namespace trine::detail
