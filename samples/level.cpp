// Summarises the levels of a file of raw little-endian float32 measurements, in one pass.
#include "level.hpp"

#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <limits>
#include <string>
#include <system_error>
#include <trine/trine.hpp>
#include <vector>

#include "options.hpp"
#include "stopwatch.hpp"

namespace {

static_assert(std::endian::native == std::endian::little);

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

[[noreturn]] void fail(const std::string& action, const std::string& path, std::error_code cause) {
  throw std::system_error(cause, "cannot " + action + " " + path);
}

std::error_code last_error() { return {errno, std::generic_category()}; }

std::vector<float> read_floats(const std::string& path) {
  std::error_code error;
  const auto bytes = std::filesystem::file_size(path, error);
  if (error) fail("read", path, error);
  if (bytes == 0) throw std::runtime_error(path + " is empty");
  if (bytes % sizeof(float) != 0) {
    throw std::runtime_error(path + " is truncated: " + std::to_string(bytes) +
                             " bytes is not a whole number of float32 values");
  }
  std::vector<float> values(bytes / sizeof(float));
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) fail("read", path, last_error());
  const bool whole = std::fread(values.data(), 1, bytes, file) == bytes;
  std::fclose(file);
  if (!whole) fail("read", path, std::make_error_code(std::errc::io_error));
  return values;
}

void write_floats(const std::string& path, const std::vector<float>& values) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) fail("write", path, last_error());
  const bool whole =
      std::fwrite(values.data(), sizeof(float), values.size(), file) == values.size();
  if (std::fclose(file) != 0 || !whole) fail("write", path, last_error());
}

void print(const char* name, double value) {
  std::printf("%s: %#.9g\n", name, std::isnan(value) ? NAN : value);  // one spelling for all NaNs
}

bool report(const sample::Options& options) {
  if (options.operands().size() != 1) throw sample::UsageError("give exactly one input file");
  const trine::Mode mode = options.mode();
  const trine::Executor where{mode, {.threads = options.count<int>("--threads", 0)}};
  std::vector<float> values = read_floats(options.operands()[0]);

  const sample::Stopwatch watch;
  const Summary summary = trine::reduce(where, Merge{}, Summary{}, Summarise{}, values);
  if (options.has("--out")) trine::transform(where, sample::Level{}, values, trine::out(values));
  const double milliseconds = watch.milliseconds();

  if (options.has("--out")) write_floats(options.text("--out"), values);
  std::printf("values: %zu\n", values.size());
  std::printf("nan: %zu\n", values.size() - static_cast<std::size_t>(summary.count));
  print("mean", summary.total / static_cast<double>(summary.count));
  print("lowest", summary.count > 0 ? summary.lowest : NAN);
  print("highest", summary.count > 0 ? summary.highest : NAN);
  std::printf("mode: %s\n", trine::to_string(mode).c_str());
  std::printf("time: %.3f ms\n", milliseconds);
  std::printf("bytes_to_device: %s\n", std::to_string(trine::stats().bytes_to_device).c_str());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--threads N] [--out FILE] FILE", report);
}
