#include "support/harness.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <limits>
#include <map>
#include <regex>
#include <thread>

namespace bench {
namespace {

constexpr double round_seconds = 0.006;  // the least time for which one side runs in a round
constexpr double row_seconds = 0.2;
constexpr double slow_row_seconds = 1.0;  // after this, fewer than `least_rounds` will do
constexpr std::size_t least_rounds = 3;
constexpr double not_measured = std::numeric_limits<double>::quiet_NaN();
constexpr auto columns = "{:<50} {:<30} {:>9} {:>9} {:>7} {:>13} {:>6} {}\n";

struct Session {
  std::multimap<std::string, void (*)()> groups;
  std::string group;
  std::regex row_filter;
  std::ofstream saved;
};

Session& session() {
  static Session instance;
  return instance;
}

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct LastTime : benchmark::BenchmarkReporter {
  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    seconds = runs.back().real_accumulated_time / static_cast<double>(runs.back().iterations);
  }
  double seconds = not_measured;
};

double time_round(const Action& action, const Action& prepare) {
  const auto loop = [&](benchmark::State& state) {
    for ([[maybe_unused]] auto iteration : state) {
      if (prepare) {
        state.PauseTiming();
        prepare();
        state.ResumeTiming();
      }
      action();
    }
  };
  benchmark::RegisterBenchmark("round", loop)->MinTime(round_seconds)->UseRealTime();
  LastTime reporter;
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return reporter.seconds;
}

// The times of each side, round by round, after one call of each to warm up.
std::vector<std::vector<double>> time_rounds(const std::vector<Action>& sides,
                                             const Action& prepare,
                                             std::chrono::milliseconds pause = {}) {
  for (const Action& side : sides) {
    if (prepare) prepare();
    side();
  }
  std::vector<std::vector<double>> times(sides.size());
  double spent = 0;
  do {
    for (std::size_t i = 0; i < sides.size(); ++i) {
      std::this_thread::sleep_for(pause);
      const Stopwatch watch;
      // Wakes this side's threads, which could otherwise take a whole round of a short call.
      if (!prepare && !times[i].empty() && times[i].back() < 5 * round_seconds) sides[i]();
      times[i].push_back(time_round(sides[i], prepare));
      spent += watch.seconds();
    }
  } while (spent < (times[0].size() < least_rounds ? slow_row_seconds : row_seconds));
  return times;
}

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)],
                   place - static_cast<double>(below));
}

std::string time_text(double seconds) {
  if (std::isnan(seconds)) return "";
  if (seconds < 1e-6) return fmt::format("{:.1f} ns", seconds * 1e9);
  if (seconds < 1e-3) return fmt::format("{:.1f} us", seconds * 1e6);
  return fmt::format("{:.1f} ms", seconds * 1e3);
}

// The spread is the lower and the upper quartile of the ratios.
double print_row(const Row& row, double trine, double peer, const std::vector<double>& ratios) {
  const double ratio = quantile(ratios, 0.5);
  const double low = quantile(ratios, 0.25);
  const double high = quantile(ratios, 0.75);
  const char* verdict = ratio >= row.target ? "ok" : "MISS";
  const bool judged = row.target > 0;
  fmt::print(columns, row.work, row.peer, time_text(trine), time_text(peer),
             fmt::format("{:.2f}", ratio),
             ratios.size() > 1 ? fmt::format("{:.2f}-{:.2f}", low, high) : "",
             judged ? fmt::format("{:.3g}", row.target) : "", judged ? verdict : "");
  std::fflush(stdout);
  session().saved << fmt::format("{}\t{}\t{}\t{:.4g}\t{:.4g}\t{:.4g}\t{:.4g}\t{:.4g}\t{:.4g}\n",
                                 session().group, row.work, row.peer, trine, peer, ratio, low, high,
                                 row.target)
                  << std::flush;
  return ratio;
}

void save_to(const std::string& path) {
  std::ofstream& file = session().saved;
  file.open(path, std::ios::app | std::ios::ate);
  if (!file) throw std::runtime_error("cannot write " + path);
  if (file.tellp() == 0) {
    file << "group\twork\tpeer\ttrine_seconds\tpeer_seconds\tratio\tlow\thigh\ttarget" << std::endl;
  }
}

bool wanted(const std::string& work) { return std::regex_search(work, session().row_filter); }

}  // namespace

double report(const Row& row, const std::vector<double>& trine_seconds,
              const std::vector<double>& peer_seconds) {
  std::vector<double> ratios(trine_seconds.size());
  std::ranges::transform(trine_seconds, peer_seconds, ratios.begin(),
                         [&](double trine, double peer) { return row.scale * peer / trine; });
  return print_row(row, quantile(trine_seconds, 0.5), quantile(peer_seconds, 0.5), ratios);
}

double compare(const Row& row, const Action& trine, const Action& peer, const Action& prepare) {
  if (!wanted(row.work)) return not_measured;
  const auto times = time_rounds({trine, peer}, prepare, row.pause);
  return report(row, times[0], times[1]);
}

void within(const std::string& work, double limit_seconds, const Action& trine) {
  if (!wanted(work)) return;
  const auto times = time_rounds({trine}, {})[0];
  report({work, "time limit", 1}, times, std::vector<double>(times.size(), limit_seconds));
}

void geometric_mean(const Row& row, const std::vector<double>& ratios) {
  double logarithms = 0;
  for (const double ratio : ratios) logarithms += std::log(ratio);
  const double mean = std::exp(logarithms / static_cast<double>(ratios.size()));
  if (!std::isnan(mean)) print_row(row, not_measured, not_measured, {mean});
}

double seconds(const Action& action) {
  action();
  return time_round(action, {});
}

void skip(const std::string& work, const std::string& reason) {
  fmt::print("{:<50} skipped: {}\n", work, reason);
}

bool register_group(const char* name, void (*body)()) noexcept {
  session().groups.emplace(name, body);
  return true;
}

int run_groups(int argc, char** argv) try {
  std::vector<std::string> filters;
  bool header = true;
  for (int i = 1; i < argc; ++i) {
    const std::string word = argv[i];
    if (word == "--save" && i + 1 < argc) {
      save_to(argv[++i]);
    } else if (word == "--no-header") {
      header = false;
    } else if (word.starts_with("--") || filters.size() == 2) {
      throw std::runtime_error("the arguments are [--save FILE] [--no-header] [GROUPS [ROWS]]");
    } else {
      filters.push_back(word);
    }
  }
  filters.resize(2);
  const std::regex group_filter(filters[0], std::regex::icase);
  session().row_filter.assign(filters[1], std::regex::icase);

  if (header) {
    fmt::print(columns, "work", "against", "Trine", "peer", "ratio", "quartiles", "target", "");
  }
  for (const auto& [name, body] : session().groups) {
    if (!std::regex_search(name, group_filter)) continue;
    session().group = name;
    body();
  }
  const bool lost_rows = session().saved.is_open() && !session().saved.flush();
  if (lost_rows || std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::runtime_error("cannot write the results");
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}: {}\n", argv[0], error.what());
  return 1;
}

}  // namespace bench
