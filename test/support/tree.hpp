// The order of a reduction, written from its definition.
#pragma once

#include <cstddef>
#include <vector>

namespace support {

// Pairs neighbours, level by level. An odd one out waits for the next level.
template <class T, class Op>
T pairwise(std::vector<T> values, const Op& op) {
  while (values.size() > 1) {
    std::vector<T> above;
    for (std::size_t i = 0; i < values.size(); i += 2) {
      above.push_back(i + 1 < values.size() ? op(values[i], values[i + 1]) : values[i]);
    }
    values.swap(above);
  }
  return values.at(0);
}

template <class T>
T pairwise_sum(const std::vector<T>& values) {
  return values.empty() ? T{} : pairwise(values, [](T a, T b) { return a + b; });
}

}  // namespace support
