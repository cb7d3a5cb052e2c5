// Summarises the levels of a file of raw little-endian float32 measurements, in one pass.
// The file may be a pipe, and "-" is the standard input. `--out` writes each value's level in the
// same format, and may name the input. With `--out -` the summary goes to the standard error.
#include "level.hpp"

#include <cmath>
#include <cstdio>
#include <limits>
#include <span>
#include <string>
#include <trine/trine.hpp>
#include <vector>

#include "files.hpp"
#include "float_file.hpp"
#include "options.hpp"
#include "stopwatch.hpp"

namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

// The default is the summary of nothing.
struct Summary {
  double total = 0;
  trine::Index count = 0;
  float lowest = infinity;
  float highest = -infinity;
};

struct Merge {
  TRINE_HD Summary operator()(const Summary& a, const Summary& b) const {
    return {a.total + b.total, a.count + b.count, b.lowest < a.lowest ? b.lowest : a.lowest,
            b.highest > a.highest ? b.highest : a.highest};
  }
};

struct Summarise {
  TRINE_HD Summary operator()(float x) const {
    const float level = sample::Level{}(x);
    const bool gap = trine::math::isnan(x);
    return {level, gap ? 0 : 1, gap ? infinity : level, gap ? -infinity : level};
  }
};

bool report(const sample::Options& options) {
  if (options.operands().size() != 1) throw sample::UsageError("give exactly one input file");
  if (options.text("--format", "raw") != "raw") throw sample::UsageError("the one format is raw");
  const trine::Mode mode = options.mode();
  const trine::Executor where{mode, {.threads = options.count<int>("--threads", 0)}};
  const std::string& input = options.operands()[0];
  std::vector<float> values =
      sample::read_floats(input == "-" ? "/dev/stdin" : input, options.has("--format"));

  const sample::Stopwatch watch;
  const Summary summary = trine::reduce(where, Merge{}, Summary{}, Summarise{}, values);
  if (options.has("--out")) trine::transform(where, sample::Level{}, values, trine::out(values));
  const double milliseconds = watch.milliseconds();

  const std::string output = options.text("--out") == "-" ? "/dev/stdout" : options.text("--out");
  if (options.has("--out")) sample::write_file(output, {std::as_bytes(std::span(values))});

  std::FILE* const text = output == "/dev/stdout" ? stderr : stdout;
  const auto print = [&](const char* name, double value) {
    std::fprintf(text, "%s: %#.9g\n", name, std::isnan(value) ? NAN : value);  // never "-nan"
  };
  std::fprintf(text, "values: %zu\n", values.size());
  std::fprintf(text, "nan: %zu\n", values.size() - static_cast<std::size_t>(summary.count));
  print("mean", summary.total / static_cast<double>(summary.count));
  print("lowest", summary.count > 0 ? summary.lowest : NAN);
  print("highest", summary.count > 0 ? summary.highest : NAN);
  std::fprintf(text, "mode: %s\n", trine::to_string(mode).c_str());
  std::fprintf(text, "time: %.3f ms\n", milliseconds);
  std::fprintf(text, "bytes_to_device: %s\n",
               std::to_string(trine::stats().bytes_to_device).c_str());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--threads N] [--format raw] [--out FILE] FILE",
                     report);
}
