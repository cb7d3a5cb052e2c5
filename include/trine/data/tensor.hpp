// A DLPack tensor, in terms that the compiled library can read without DLPack's header.
#pragma once

#include <cstddef>
#include <cstdint>

#include <trine/data/region.hpp>

namespace trine::detail {

struct TensorType {
  enum class Code : std::uint8_t { Int, UInt, Float, Handle, BFloat, Complex, Bool };

  Code code;
  int bits;
  int lanes = 1;

  friend constexpr bool operator==(const TensorType&, const TensorType&) = default;
};

struct Tensor {
  std::byte* first;
  int device_type;
  TensorType type;
  int rank;
  const std::int64_t* extents;
  const std::int64_t* strides;  // null for row-major order
};

// Throws unless the tensor has the wanted type and rank, and is where Trine can reach it.
Region tensor_region(const Tensor& tensor, const TensorType& wanted, int rank,
                     const ElementType& element, Index alignment);

}  // namespace trine::detail
