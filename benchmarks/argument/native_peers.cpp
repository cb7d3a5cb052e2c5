#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include "peers.hpp"

namespace peers {
namespace {

using Index = std::int64_t;
using Rows = void (*)(const float*, float*, Index, Index, Index);

void five_point_rows(const float* __restrict x, float* __restrict y, Index n, Index first,
                     Index last) {
  for (Index i = first; i < last; ++i) {
    for (Index at = i * n + 1; at < (i + 1) * n - 1; ++at) {
      y[at] = 0.2F * (x[at] + x[at - n] + x[at + n] + x[at - 1] + x[at + 1]);
    }
  }
}

void seven_point_rows(const float* __restrict x, float* __restrict y, Index n, Index first,
                      Index last) {
  const Index plane = n * n;
  for (Index i = first; i < last; ++i) {
    for (Index line = i * n + 1; line < (i + 1) * n - 1; ++line) {
      for (Index at = line * n + 1; at < (line + 1) * n - 1; ++at) {
        y[at] = 0.125F * (x[at] + x[at - plane] + x[at + plane] + x[at - n] + x[at + n] +
                          x[at - 1] + x[at + 1]);
      }
    }
  }
}

void run(Rows rows, const float* x, float* y, Index size, bool parallel) {
  if (parallel) {
    tbb::parallel_for(tbb::blocked_range<Index>(1, size - 1),
                      [&](const auto& some) { rows(x, y, size, some.begin(), some.end()); });
  } else {
    rows(x, y, size, 1, size - 1);
  }
}

}  // namespace

void five_point(const float* x, float* y, Index size, bool parallel) {
  run(five_point_rows, x, y, size, parallel);
}

void seven_point(const float* x, float* y, Index size, bool parallel) {
  run(seven_point_rows, x, y, size, parallel);
}

}  // namespace peers
