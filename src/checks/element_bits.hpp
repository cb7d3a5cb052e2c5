// Compares and prints elements whose type is known only as an ElementType.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <trine/core/type_info.hpp>

namespace trine::detail {

class ElementBits {
 public:
  explicit ElementBits(const ElementType& type);

  // Fills an element with a value that a routine is unlikely to assign.
  void poison(std::byte* element) const;

  // Both values and where they differ, or nothing if they differ only in padding or between NaNs.
  [[nodiscard]] std::optional<std::string> difference(const std::byte* found,
                                                      const std::byte* reference) const;

 private:
  [[nodiscard]] bool is_poison(const std::byte* element, std::size_t at) const;
  [[nodiscard]] bool are_nans(const std::byte* a, const std::byte* b, std::size_t at) const;
  [[nodiscard]] std::string print(const std::byte* element, std::size_t at) const;

  const ElementType& type_;
  std::vector<std::byte> value_bits_;  // clear in the padding
  std::vector<std::byte> poison_;
};

}  // namespace trine::detail
