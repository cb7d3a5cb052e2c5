#pragma once

#include <string_view>

#include <trine/core/requirements.hpp>

namespace trine {

// While it lives, errors, traces and profiles give this name to the calls that this thread makes.
// An inner one takes the place of an outer one. Each different text is kept until the process ends.
class [[nodiscard]] Label {
 public:
  [[nodiscard]] explicit Label(std::string_view text);
  Label(const Label&) = delete;
  Label& operator=(const Label&) = delete;
  ~Label();

 private:
  const char* outer_;
};

}  // namespace trine
