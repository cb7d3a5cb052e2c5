// Draws the Mandelbrot set. On the CPU neighbouring points iterate in lanes until all have escaped,
// although each needs its own number of steps.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "options.hpp"
#include "picture.hpp"

namespace {

struct EscapeTime {
  float left, top, pixel;
  int limit;
  trine::Index first_row = 0;

  TRINE_HD auto real(auto column) const { return left + pixel * trine::cast<float>(column); }
  TRINE_HD auto imaginary(auto row) const {
    return top - pixel * trine::cast<float>(first_row + row);
  }

  template <class Indices>
  TRINE_HD auto operator()(Indices row, Indices column) const {
    using F = trine::Like<Indices, float>;
    const F cx = real(column), cy = imaginary(row);
    F x = 0, y = 0;
    trine::Like<F, int> count = 0;
    for (int step = 0; step < limit; ++step) {
      // An escaped point runs on to infinity and NaN, and so never counts again.
      const auto inside = x * x + y * y <= 4;
      if (!trine::any(inside)) break;
      count += inside;
      const F next_x = x * x - y * y + cx;
      y = 2 * x * y + cy;
      x = next_x;
    }
    return count;
  }
};

int plain_count(float real, float imaginary, int limit) {
  int count = 0;
  for (float x = 0, y = 0; count < limit && x * x + y * y <= 4; ++count) {
    const float next_x = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next_x;
  }
  return count;
}

sample::Colour shade(int count, int limit) {
  const auto ramp = [&](int slope) {
    return static_cast<std::uint8_t>(std::min(count, 255 / slope) * slope);
  };
  return count == limit ? sample::Colour{} : sample::Colour{ramp(3), ramp(7), ramp(17)};
}

bool draw(const sample::Options& options) {
  const trine::Index n = options.count<int>("--size", 1000);
  const EscapeTime plane{-2, 1.3F, 2.6F / static_cast<float>(n),
                         options.count<int>("--limit", 1000)};
  std::vector<int> counts(n * n);
  sample::Progress progress(n);
  for (EscapeTime band = plane; band.first_row < n;) {
    const trine::Index rows = std::min<trine::Index>(128, n - band.first_row);
    trine::transform(options.mode(), trine::in_lanes(band), trine::indices(rows, n),
                     trine::out(trine::slice(trine::shaped(counts, n, n), band.first_row, rows)));
    progress.reach(band.first_row += rows);
  }

  std::vector<sample::Colour> pixels;
  for (const int count : counts) pixels.push_back(shade(count, plane.limit));
  const std::string path = options.text("--out", "mandelbrot.ppm");
  sample::write_picture(path, pixels, n);
  std::printf("wrote %s\n", path.c_str());

  // About 10,000 points, each of which must match a plain loop.
  for (trine::Index i = 0; i < n * n; i += n * n / 10'007 + 1) {
    if (counts[i] != plain_count(plane.real(i % n), plane.imaginary(i / n), plane.limit))
      return false;
  }
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--size N] [--limit STEPS] [--out FILE]", draw);
}
