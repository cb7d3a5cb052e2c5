// Runs one routine in every available mode, and shows that the answers have the same bits.
#include <cstdio>
#include <set>
#include <string>
#include <trine/trine.hpp>
#include <vector>

#include "level.hpp"
#include "options.hpp"
#include "stopwatch.hpp"

using trine::Mode;

bool compare_modes(const sample::Options& options) {
  std::vector<float> x(options.count<std::size_t>("--size", 1 << 24));
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<float>(i % 1000) - 499.5F;

  std::printf("The sum of log10(sqrt(abs(x))) over %zu floats in a std::vector\n\n", x.size());
  std::printf("%-13s %14s %16s %10s %16s\n", "mode", "result", "bits", "time", "bytes to device");
  std::set<float> results;
  for (const Mode mode : {Mode::SingleCpu, Mode::ParallelCpu, Mode::ParallelGpu}) {
    std::printf("%-13s ", trine::to_string(mode).c_str());
    if (!trine::available(mode)) {
      std::printf("unavailable: %s\n", trine::why_unavailable(mode).c_str());
      continue;
    }
    trine::sum(mode, sample::Level{}, x);  // starts the threads or the driver

    const auto sent_before = trine::stats().bytes_to_device;
    const sample::Stopwatch watch;
    const float result = trine::sum(mode, sample::Level{}, x);
    const double milliseconds = watch.milliseconds();
    const std::string sent = std::to_string(trine::stats().bytes_to_device - sent_before);
    std::printf("%14.9g %16a %7.2f ms %16s\n", result, result, milliseconds, sent.c_str());
    results.insert(result);
  }
  return results.size() == 1;
}

int main(int argc, char** argv) { return sample::run(argc, argv, "[--size N]", compare_modes); }
