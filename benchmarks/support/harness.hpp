// Times Trine against a peer with Google Benchmark, and prints one row of ratios per comparison.
#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using Action = std::function<void()>;

// A pause after which GNU OpenMP's idle threads sleep. LLVM's need KMP_BLOCKTIME=10 or less.
inline constexpr std::chrono::milliseconds after_openmp{30};

struct Row {
  std::string work;
  std::string peer;
  double target = 0;  // the least ratio that is wanted; 0 for none
  double scale = 1;   // multiplies the ratio, where the two sides do different amounts of work
  // Before each round. OpenMP's idle threads spin for milliseconds, on the other side's cores.
  std::chrono::milliseconds pause{0};
};

// Times the two sides in turn for about 0.2 s, or for at least one round, and prints the row.
// The ratio is the peer's time over Trine's, so more is better. A side that uses the GPU must wait
// for it. `prepare` runs before every call of either side and is not timed.
// Returns the median ratio, or NaN for a row that the filter left out.
double compare(const Row& row, const Action& trine, const Action& peer, const Action& prepare = {});

// A row whose peer is a limit on the time of one call.
void within(const std::string& work, double limit_seconds, const Action& trine);

// A row with the geometric mean of ratios that `compare` returned.
void geometric_mean(const Row& row, const std::vector<double>& ratios);

// The time of one call, from a single short round.
double seconds(const Action& action);

// A row for times measured elsewhere, one of each side per round.
double report(const Row& row, const std::vector<double>& trine_seconds,
              const std::vector<double>& peer_seconds);

// A row that says why the work was not measured.
void skip(const std::string& work, const std::string& reason);

// A group is a function that sets up data and makes rows from it.
bool register_group(const char* name, void (*body)()) noexcept;

// Runs the groups for the command line `[--save FILE] [--no-header] [GROUPS [ROWS]]`, where the
// filters are regular expressions, and gives the exit status.
int run_groups(int argc, char** argv);

}  // namespace bench
