// Loops that every compiler must vectorise, and a digest that every build must print alike.
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <trine/trine.hpp>
#include <vector>

struct Level {
  template <class T>
  TRINE_HD T operator()(T x) const {
    return trine::math::log10(trine::math::sqrt(trine::math::abs(x * x + T{0.25})));
  }
};

struct Halvings {
  template <class F>
  TRINE_HD F operator()(F x) const {
    while (trine::any(x > 1)) x = trine::select(x > 1, x / 2, x);
    return trine::math::exp(x);
  }
};

template <class T>
void print_digest(const char* name) {
  constexpr auto mode = trine::Mode::SingleCpu;
  std::vector<T> x(100'003), y(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = static_cast<T>(i) / 77 - 300;
  trine::transform(mode, Level{}, x, trine::out(y));

  std::uint64_t digest = 0;
  for (const double value : y) digest = digest * 1'000'003 + std::bit_cast<std::uint64_t>(value);
  const double total = trine::sum(mode, y) + trine::sum(mode, trine::in_lanes(Halvings{}), x);
  const auto lowest = trine::arg_min(mode, y).index;
  std::printf("%s: %016" PRIx64 " %a %" PRId64 "\n", name, digest, total, lowest);
}

int main() {
  print_digest<float>("float");
  print_digest<double>("double");
}
