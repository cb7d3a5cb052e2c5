#include "cpu/streaming_copy.hpp"

#include <algorithm>

#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/target.hpp>

#if TRINE_X86_TARGETS
#include <emmintrin.h>
#endif

namespace trine::detail {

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

}  // namespace trine::detail
