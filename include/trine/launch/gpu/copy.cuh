// The kernel that packs data for a call that cannot take its strides, and unpacks it afterwards.
#pragma once

#include <cstdint>

#include <trine/data/part.hpp>
#include <trine/launch/gpu/launch.cuh>
#include <trine/launch/strided_copy.hpp>

namespace trine::detail {

// A thread copies one word, whose size divides every address and run.
template <int Unused>
__global__ void __launch_bounds__(gpu_tuning::loop_threads)
    copy_kernel(const __grid_constant__ StridedCopy copy, Index word_bytes, Index words) {
  Index rest = Index{blockIdx.x} * gpu_tuning::loop_threads + threadIdx.x;
  if (rest >= words) return;
  const Index run_words = copy.run_bytes / word_bytes;
  std::byte* to = copy.to + rest % run_words * word_bytes;
  const std::byte* from = copy.from + rest % run_words * word_bytes;
  rest /= run_words;
  for (int axis = copy.rank - 1; axis >= 0; --axis) {
    const StridedCopy::Steps& steps = copy.axes[axis];
    to += rest % steps.count * steps.to;
    from += rest % steps.count * steps.from;
    rest /= steps.count;
  }
  const auto move = [&]<class Word>(Word /*type*/) {
    *reinterpret_cast<Word*>(to) = *reinterpret_cast<const Word*>(from);
  };
  switch (word_bytes) {
    case 8:
      return move(std::uint64_t{});
    case 4:
      return move(std::uint32_t{});
    case 2:
      return move(std::uint16_t{});
    default:
      return move(std::uint8_t{});
  }
}

inline namespace TRINE_COMPILER_NAMESPACE {

template <int Unused>
void cuda_copy(Piece& piece, const StridedCopy& copy) {
  auto bits = static_cast<Index>(reinterpret_cast<std::uintptr_t>(copy.to) |
                                 reinterpret_cast<std::uintptr_t>(copy.from));
  bits |= copy.run_bytes | bytes_of<std::uint64_t>;
  for (int axis = 0; axis < copy.rank; ++axis) bits |= copy.axes[axis].to | copy.axes[axis].from;
  const Index word_bytes = bits & -bits;
  const Index words = copy.run_count() * (copy.run_bytes / word_bytes);
  detail::launch(piece, copy_kernel<Unused>, divide_up(words, Index{gpu_tuning::loop_threads}),
                 gpu_tuning::loop_threads, 0, copy, word_bytes, words);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
