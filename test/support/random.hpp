// Seeded test data that is the same with every compiler, and independent of Trine's generators.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace support {

// The SplitMix64 generator.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t bits() {
    std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  // A value from `low` to `high`, both included.
  template <class T>
  T between(T low, T high) {
    if constexpr (std::is_floating_point_v<T>) {
      const double share = static_cast<double>(bits() >> 11) * 0x1p-53;
      return static_cast<T>(low * (1 - share) + high * share);
    } else {
      const auto first = static_cast<std::uint64_t>(low);
      const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;
      return static_cast<T>(count == 0 ? bits() : first + bits() % count);
    }
  }

 private:
  std::uint64_t state_;
};

template <class T>
std::vector<T> random_vector(std::int64_t count, T low, T high, std::uint64_t seed = 1) {
  Random random(seed);
  std::vector<T> values(static_cast<std::size_t>(count));
  for (auto&& value : values) value = random.between(low, high);
  return values;
}

}  // namespace support
