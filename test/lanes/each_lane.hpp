// Runs one text on lanes and on each of their values alone, and compares all that it records.
#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <string>
#include <typeinfo>
#include <vector>

#include <trine/math.hpp>

#include "support/check.hpp"

namespace lanes_test {

namespace lanes = trine::detail::lanes;

inline constexpr int input_count = 32 * 24;

// The type and the bits of a value, with all NaNs alike.
template <class T>
std::string describe(const T& value) {
  if constexpr (trine::detail::ComplexNumber<T>) {
    return describe(value.real()) + describe(value.imag());
  } else {
    const std::string type = typeid(T).name();
    if (trine::detail::is_nan(value)) return type;
    const std::size_t bytes = std::is_same_v<T, long double> ? 10 : sizeof(T);
    return type + std::string(reinterpret_cast<const char*>(&value), bytes);
  }
}

using Log = std::vector<std::string>;

// Has a log for each lane.
struct Recorder {
  Log* logs;

  template <class X>
  TRINE_NOINLINE void add(const X& x) const {
    if constexpr (lanes::HasLanes<X>) {
      lanes::Scalar<X> values[lanes::count_of<X>];
      lanes::store(x, values);
      for (int lane = 0; lane < lanes::count_of<X>; ++lane)
        logs[lane].push_back(describe(values[lane]));
    } else {
      logs->push_back(describe(x));
    }
  }

  template <class... Xs>
  void operator()(const Xs&... xs) const {
    (add(xs), ...);
  }
};

template <class T>
using Inputs = std::array<T, input_count>;

// Seeded values from `low` to `high`. The second half has the special ones among them.
template <class T>
Inputs<T> inputs(T low, T high, std::uint64_t seed) {
  using Limits = std::numeric_limits<T>;
  const T special[] = {T(0),
                       T(1),
                       low,
                       high,
                       T(-T(0)),
                       Limits::quiet_NaN(),
                       Limits::infinity(),
                       T(-Limits::infinity()),
                       Limits::denorm_min(),
                       (Limits::max)(),
                       Limits::lowest(),
                       T(2.5),
                       T(Limits::is_integer ? 2 : 1e20)};
  const int special_count = Limits::is_integer ? 4 : std::size(special);
  support::Random random(seed);
  Inputs<T> values{};
  for (int i = 0; i < input_count; ++i) {
    const T value = special[random.between(0, special_count - 1)];
    const bool fits = !Limits::is_integer || (low <= value && value <= high);
    const bool is_special = 2 * i >= input_count && random.between(0, 2) > 0 && fits;
    values[i] = is_special ? value : random.between(low, high);
  }
  return values;
}

template <int N, class Text, class... Ts>
void log_lanes(Log* logs, const Text& text, const Inputs<Ts>&... values) {
  for (int first = 0; first < input_count; first += N) {
    lanes::run_on_target<N>(
        [&] { text(Recorder{logs + first}, lanes::load<N>(&values[first])...); });
  }
}

// text(record, x...) runs on the lanes of this process's vector target.
template <class Text, class... Ts>
void check_each_lane(const Text& text, const Inputs<Ts>&... values) {
  using trine::detail::CpuTarget;
  std::vector<Log> logs(input_count);
  const CpuTarget target = trine::detail::cpu_target();
  if (target == CpuTarget::Avx512) log_lanes<lanes::avx512_count>(logs.data(), text, values...);
  if (target == CpuTarget::Avx2) log_lanes<lanes::avx2_count>(logs.data(), text, values...);
  if (target == CpuTarget::Baseline) log_lanes<lanes::baseline_count>(logs.data(), text, values...);
  for (int i = 0; i < input_count; ++i) {
    Log expected;
    text(Recorder{&expected}, values[i]...);
    REQUIRE(!expected.empty());
    REQUIRE(logs[i].size() == expected.size());
    for (std::size_t k = 0; k < expected.size(); ++k) {
      if (logs[i][k] != expected[k]) FAIL("value ", k, " differs for input ", i);
    }
  }
}

}  // namespace lanes_test
