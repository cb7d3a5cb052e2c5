// How a call is named in errors, traces and profiles.
#pragma once

#include <compare>
#include <string>

#include <trine/core/error.hpp>
#include <trine/launch/job.hpp>

namespace trine::detail {

// The text of this thread's Label, in quotes, or null.
const char*& current_label();

// What is left of a job once it has gone. Its text lasts as long as the process.
struct CallName {
  const char* verb = nullptr;
  const char* routine_type = nullptr;
  const char* operator_type = nullptr;
  const char* label = nullptr;

  static CallName of(const Job& job) {
    return {job.verb, job.routine_type, job.operator_type, current_label()};
  }
  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 sees the 0 of the generated comparison.
  friend std::strong_ordering operator<=>(const CallName&, const CallName&) = default;
};

// Such as `Energy and trine::Max`. Empty if the user gave no routine.
std::string describe_routines(const CallName& name);

// Such as `reduce with Energy and trine::Max`, or `"totals": reduce with Energy`.
std::string describe(const CallName& name);
// The same, but quick for a call that has been seen before. It lasts as long as the process.
const char* lasting_description(const CallName& name);

// Ends a message with such as ` (in "step": for_each with Push)`, if that says more than the verb.
std::string located(const std::string& message, const CallName& name);

// An error whose message is located already, in another call than the one that throws it.
struct EarlierError : Error {
  using Error::Error;
};

// Locates the message of an error that Trine threw.
void locate(Error& error, const CallName& name);

}  // namespace trine::detail
