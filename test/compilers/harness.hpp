// What the routines of routines.py run in: seeded inputs, and a digest of all that they write.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

#include <trine/trine.hpp>

namespace generated {

namespace m = trine::math;
using trine::Index;

enum class Inputs {
  Tame,     // finite, and near 1 in size
  Special,  // with signed zeros, NaNs, infinities, subnormals and ties among them
};

// A letter for each member of T: the first of its type's name.
template <class T>
constexpr std::string_view layout_of() {
  if constexpr (std::is_class_v<T>) {
    return T::layout;
  } else {
    return std::is_same_v<T, float> ? "f" : std::is_same_v<T, double> ? "d" : "i";
  }
}

// The data of one call. Its arrays are numbered, because C++ evaluates arguments in any order.
class Trial {
 public:
  Trial(std::uint64_t seed, Inputs inputs, Index size)
      : seed_(seed), inputs_(inputs), size_(size) {}

  template <class T>
  std::span<T> array(int number, Index count = -1) {
    count = count < 0 ? size_ : count;
    void* const data = add(number, layout_of<T>(), sizeof(T), count);
    return {static_cast<T*>(data), static_cast<std::size_t>(count)};
  }

  template <class T>
  auto matrix(int number, Index columns) {
    return trine::shaped(array<T>(number, size_ * columns), size_, columns);
  }

  // Of every array, with all NaNs alike.
  [[nodiscard]] std::uint64_t digest() const;

 private:
  struct Buffer {
    int number;
    std::string_view layout;
    std::size_t element_bytes;
    std::vector<std::byte> bytes;
  };

  void* add(int number, std::string_view layout, std::size_t element_bytes, Index count);

  std::uint64_t seed_;
  Inputs inputs_;
  Index size_;
  std::vector<Buffer> buffers_;
};

struct Routine {
  int number;
  const char* kind;
  Inputs inputs;
  void (*call)(trine::Mode, Trial&);

  // Over calls of several sizes, so that vector loops and their scalar ends both count.
  [[nodiscard]] std::uint64_t digest(trine::Mode mode) const;
};

bool enrol(const Routine& routine);

// In the order of their numbers.
const std::vector<Routine>& routines();

}  // namespace generated
