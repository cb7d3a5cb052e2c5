#include "compilers/harness.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "support/random.hpp"

namespace generated {
namespace {

std::vector<Routine>& enrolled() {
  static std::vector<Routine> all;
  return all;
}

// Calls visit(address, T{}) for each member of each element.
template <class Bytes, class Visit>
void for_each_number(Bytes& bytes, std::string_view layout, std::size_t element_bytes,
                     const Visit& visit) {
  for (std::size_t element = 0; element < bytes.size(); element += element_bytes) {
    std::size_t offset = element;
    const auto next = [&]<class T>(T zero) {
      offset = (offset + sizeof(T) - 1) / sizeof(T) * sizeof(T);
      visit(&bytes[offset], zero);
      offset += sizeof(T);
    };
    for (const char letter : layout) letter == 'f' ? next(0.F) : letter == 'd' ? next(0.) : next(0);
  }
}

template <class T>
T draw(support::Random& random, Inputs inputs) {
  if constexpr (std::is_integral_v<T>) {
    return random.between(-3, 3);
  } else {
    using Limits = std::numeric_limits<T>;
    constexpr std::array<T, 12> special{0,
                                        0,
                                        1,
                                        1,
                                        1,
                                        0.5,
                                        2.5,
                                        T(0.1),
                                        Limits::quiet_NaN(),
                                        Limits::infinity(),
                                        Limits::denorm_min(),
                                        Limits::max()};
    const T sign = random.between(0, 1) == 0 ? -1 : 1;
    if (inputs == Inputs::Special && random.between(0, 1) == 0) {
      return sign * special[random.bits() % special.size()];
    }
    // One rounding, so that the value is the same however this file is compiled.
    return sign * static_cast<T>(random.between<Index>(1, 1'400'000'000)) / T(1e9);
  }
}

}  // namespace

void* Trial::add(int number, std::string_view layout, std::size_t element_bytes, Index count) {
  std::vector<std::byte> bytes(element_bytes * static_cast<std::size_t>(count));
  support::Random random(seed_ * 100 + static_cast<std::uint64_t>(number));
  for_each_number(bytes, layout, element_bytes, [&]<class T>(std::byte* address, T value) {
    value = draw<T>(random, inputs_);
    std::memcpy(address, &value, sizeof(T));
  });
  return buffers_.emplace_back(Buffer{number, layout, element_bytes, std::move(bytes)})
      .bytes.data();
}

std::uint64_t Trial::digest() const {
  std::uint64_t total = 0;
  for (const Buffer& buffer : buffers_) {
    auto hash = static_cast<std::uint64_t>(buffer.number);
    const auto mix = [&]<class T>(const std::byte* address, T value) {
      std::memcpy(&value, address, sizeof(T));
      const auto bits = std::bit_cast<std::uint64_t>(static_cast<double>(value));
      hash = support::Random(hash ^ (m::isnan(value) ? 1 : bits)).bits();
    };
    for_each_number(buffer.bytes, buffer.layout, buffer.element_bytes, mix);
    total += hash;
  }
  return total;
}

std::uint64_t Routine::digest(trine::Mode mode) const {
  std::uint64_t hash = 0;
  for (const Index size : {1, 2, 3, 7, 37, 1100}) {
    Trial trial(static_cast<std::uint64_t>(10'000 * Index{number} + size), inputs, size);
    call(mode, trial);
    hash = support::Random(hash ^ trial.digest()).bits();
  }
  return hash;
}

bool enrol(const Routine& routine) {
  auto& all = enrolled();
  all.insert(std::ranges::upper_bound(all, routine.number, {}, &Routine::number), routine);
  return true;
}

const std::vector<Routine>& routines() { return enrolled(); }

}  // namespace generated
