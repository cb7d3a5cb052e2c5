// What the samples that draw share: a picture file, and a progress line.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <span>
#include <string>

#include "files.hpp"

namespace sample {

struct Colour {
  std::uint8_t red, green, blue;
};

// Writes row-major pixels as a binary PPM file.
inline void write_picture(const std::string& path, std::span<const Colour> pixels,
                          std::int64_t width) {
  const std::string header =
      "P6\n" + std::to_string(width) + ' ' + std::to_string(std::ssize(pixels) / width) + "\n255\n";
  write_file(path, {std::as_bytes(std::span(header)), std::as_bytes(pixels)});
}

// A line on stderr that is redrawn once a second, so a short run prints nothing.
class Progress {
 public:
  explicit Progress(std::int64_t total) : total_(total) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void reach(std::int64_t done) {
    const bool finished = done == total_;
    if (finished ? !drawn_ : Clock::now() - last_ < std::chrono::seconds(1)) return;
    std::fprintf(stderr, "\r%3d%%%s", static_cast<int>(100 * done / total_), finished ? "\n" : "");
    drawn_ = true;
    last_ = Clock::now();
  }

 private:
  using Clock = std::chrono::steady_clock;

  std::int64_t total_;
  Clock::time_point last_ = Clock::now();
  bool drawn_ = false;
};

}  // namespace sample
