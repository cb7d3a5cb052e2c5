// Draws the Mandelbrot set. A block iterates until all of its points have escaped, so the CPU runs
// whole vectors of points although each needs its own number of steps.
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <vector>

#include "options.hpp"
#include "picture.hpp"

namespace {

struct EscapeTime {
  static constexpr trine::Shape block{4, 64};

  float left, top, pixel;
  int limit;
  trine::Index first_row = 0;

  TRINE_HD float real(trine::Index column) const {
    return left + pixel * static_cast<float>(static_cast<int>(column));
  }
  TRINE_HD float imaginary(trine::Index row) const {
    return top - pixel * static_cast<float>(first_row + row);
  }

  TRINE_HD void operator()(auto& block, auto counts) const {
    auto x = block.per_thread(0.0F), y = x;
    auto count = block.per_thread(0);
    // An escaped point runs on to infinity and NaN, and so never counts again.
    const auto inside = [&](int i, int j) { return x(i, j) * x(i, j) + y(i, j) * y(i, j) <= 4; };
    for (int left_to_do = limit; left_to_do > 0 && block.any(inside); left_to_do -= 16) {
      block.each_padded(trine::math::min(left_to_do, 16), [&](int i, int j, int /*step*/) {
        count(i, j) += inside(i, j) ? 1 : 0;
        const float next_x = x(i, j) * x(i, j) - y(i, j) * y(i, j) + real(block.origin(1) + j);
        y(i, j) = 2 * x(i, j) * y(i, j) + imaginary(block.origin(0) + i);
        x(i, j) = next_x;
      });
    }
    block.each(
        [&](int i, int j) { counts(block.origin(0) + i, block.origin(1) + j) = count(i, j); });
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
    trine::for_each_block(
        options.mode(), band,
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
