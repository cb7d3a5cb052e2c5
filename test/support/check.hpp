// doctest, and the checks that most tests need.
#pragma once

#include <doctest/doctest.h>

#include <cstring>
#include <iterator>
#include <string>
#include <string_view>
#include <trine/core/error.hpp>
#include <type_traits>

#include "support/random.hpp"

namespace support {

template <class T>
concept Range = requires(const T& range) {
  std::begin(range);
  std::size(range);
};

// Whether two values, or two ranges of them, have the same bits. Any two NaNs are equal.
// A struct is compared byte by byte, so it must have no padding.
template <class A, class B>
bool same_bits(const A& a, const B& b) {
  if constexpr (Range<A>) {
    if (std::size(a) != std::size(b)) return false;
    auto other = std::begin(b);
    for (const auto& value : a) {
      if (!same_bits(value, *other++)) return false;
    }
    return true;
  } else {
    static_assert(std::is_same_v<A, B> && std::is_trivially_copyable_v<A>);
    if constexpr (std::is_floating_point_v<A>) {
      if (a != a && b != b) return true;
    }
    return std::memcmp(static_cast<const void*>(&a), static_cast<const void*>(&b), sizeof a) == 0;
  }
}

// Empty if `action` throws a trine::Error with this code and `part` in its message.
// Otherwise it says what happened.
template <class Action>
std::string error_mismatch(const Action& action, trine::ErrorCode code, std::string_view part) {
  try {
    action();
  } catch (const trine::Error& error) {
    const std::string message = error.what();
    if (error.code() == code && message.find(part) != std::string::npos) return {};
    return "threw code " + std::to_string(static_cast<int>(error.code())) + ": " + message;
  }
  return "did not throw";
}

}  // namespace support

// CHECK_ERROR(ShapeMismatch, "argument 2", trine::for_each(...));
#define CHECK_ERROR(code, part, ...)                                                         \
  do {                                                                                       \
    const std::string mismatch =                                                             \
        support::error_mismatch([&] { (void)(__VA_ARGS__); }, trine::ErrorCode::code, part); \
    CHECK_MESSAGE(mismatch.empty(), doctest::String((#__VA_ARGS__ " " + mismatch).c_str())); \
  } while (false)
