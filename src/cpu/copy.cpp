#include "cpu/copy.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <span>

#include <trine/core/cpu_target.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/strided_copy.hpp>

#if TRINE_X86_TARGETS
#include <emmintrin.h>
#endif

#include "cpu/threads.hpp"

namespace trine::detail {
namespace {

using cpu_tuning::copy_task_bytes;
using Steps = StridedCopy::Steps;

template <std::size_t Bytes>
void copy_short_runs(std::byte* to, const std::byte* from, Steps steps) {
  for (Index i = 0; i < steps.count; ++i)
    std::memcpy(to + i * steps.to, from + i * steps.from, Bytes);
}

void copy_runs(std::byte* to, const std::byte* from, Steps steps, Index bytes, bool streams) {
  switch (bytes) {
    case 1:
      return copy_short_runs<1>(to, from, steps);
    case 2:
      return copy_short_runs<2>(to, from, steps);
    case 4:
      return copy_short_runs<4>(to, from, steps);
    case 8:
      return copy_short_runs<8>(to, from, steps);
    case 16:
      return copy_short_runs<16>(to, from, steps);
    default:
      break;
  }
  for (Index i = 0; i < steps.count; ++i) {
    if (streams) {
      streaming_copy(to + i * steps.to, from + i * steps.from, bytes);
    } else {
      std::copy_n(from + i * steps.from, bytes, to + i * steps.to);
    }
  }
}

// Halves the copy until it is a task, or a tile if the source runs across the target's lines.
class Halving {
 public:
  explicit Halving(const StridedCopy& copy)
      : streams_(bytes_of(copy) > cpu_tuning::cached_copy_bytes) {}

  static Index bytes_of(const StridedCopy& copy) { return copy.run_count() * copy.run_bytes; }

  // One of the 2^levels parts.
  static StridedCopy part(StridedCopy copy, int levels, Index number) {
    while (levels-- > 0) copy = half(copy, ((number >> levels) & 1) != 0);
    return copy;
  }

  void run(const StridedCopy& copy) const {
    if (crosses(copy) && copy.run_count() > cpu_tuning::copy_tile_runs) {
      run(half(copy, false));
      run(half(copy, true));
    } else {
      run_from(copy, 0, copy.to, copy.from);
    }
  }

 private:
  static bool crosses(const StridedCopy& copy) {
    return copy.run_bytes < cache_line_bytes &&
           std::any_of(copy.axes, copy.axes + copy.rank, [&](const Steps& steps) {
             return steps.from != 0 &&
                    std::abs(steps.from) < std::abs(copy.axes[copy.rank - 1].from);
           });
  }

  static StridedCopy half(StridedCopy copy, bool second) {
    const std::span axes = std::span(copy.axes).first(copy.rank);
    const auto cut = crosses(copy)
                         ? std::ranges::max_element(axes, {}, &Steps::count)
                         : std::ranges::find_if(axes, [](Steps each) { return each.count > 1; });
    const bool cuts_run = cut == axes.end();
    Index& count = cuts_run ? copy.run_bytes : cut->count;
    const Index skipped = second ? count / 2 : 0;
    copy.to += skipped * (cuts_run ? 1 : cut->to);
    copy.from += skipped * (cuts_run ? 1 : cut->from);
    count = second ? count - skipped : count / 2;
    return copy;
  }

  void run_from(const StridedCopy& copy, int axis, std::byte* to, const std::byte* from) const {
    const Steps steps = copy.rank > 0 ? copy.axes[axis] : Steps{1, 0, 0};
    if (axis + 1 >= copy.rank) return copy_runs(to, from, steps, copy.run_bytes, streams_);
    for (Index i = 0; i < steps.count; ++i)
      run_from(copy, axis + 1, to + i * steps.to, from + i * steps.from);
  }

  bool streams_;
};

}  // namespace

void streaming_copy(std::byte* to, const std::byte* from, Index bytes) {
  Index done = 0;
#if TRINE_X86_TARGETS
  constexpr Index line = 64;
  // Stores of whole lines that bypass the cache need not read them first.
  if (bytes >= 64 * line) {
    done = bytes_to_cache_line(to);
    std::copy_n(from, done, to);
    for (; bytes - done >= line; done += line) {
      prefetch<Cache::Second>(from + done, 64 * line);
      const auto* source = reinterpret_cast<const __m128i*>(from + done);
      auto* target = reinterpret_cast<__m128i*>(to + done);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) _mm_stream_si128(target + i, _mm_loadu_si128(source + i));
    }
    _mm_sfence();
  }
#endif
  std::copy_n(from + done, bytes - done, to + done);
}

void copy_elements(std::byte* to_base, const Layout& to, const std::byte* from_base,
                   const Layout& from, int threads) {
  if (to.size() == 0) return;
  const StridedCopy copy(to_base, to, from_base, from);
  const Halving halving(copy);
  int levels = 0;
  while (Halving::bytes_of(copy) >> levels > copy_task_bytes) ++levels;
  run_tasks_without_waiting(threads, Index{1} << levels,
                            [&](Index task) { halving.run(Halving::part(copy, levels, task)); });
}

}  // namespace trine::detail
