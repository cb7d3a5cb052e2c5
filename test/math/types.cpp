// The verbs on number types beyond float, double and the integers of up to 64 bits.
#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <cstdint>
#include <limits>
#include <vector>

#include <trine/sort.hpp>

#include "support/modes.hpp"

#if TRINE_NVCC
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

namespace {

using support::same_bits;
using trine::BFloat16;
using trine::Half;
using trine::Index;
using trine::Mode;
using trine::out;
using trine::Plus;

__extension__ using Int128 = __int128;

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr double infinity = std::numeric_limits<double>::infinity();

// The value of a format's bits, from its definition. The infinity's bits give the next power of
// two.
double value_of(int bits, int mantissa_bits) {
  const int bias = (1 << (14 - mantissa_bits)) - 1;
  const int exponent = bits >> mantissa_bits;
  const int mantissa = bits % (1 << mantissa_bits) + (exponent > 0 ? 1 << mantissa_bits : 0);
  return std::ldexp(mantissa, std::max(exponent, 1) - bias - mantissa_bits);
}

// Rounding is monotonic, so each value, each midpoint and the midpoints' neighbours decide it.
template <class T, class Source>
void check_rounding(Mode mode, int mantissa_bits) {
  const int infinite = 0x7fff >> mantissa_bits << mantissa_bits;
  std::vector<Source> x;
  std::vector<std::uint16_t> expected;
  const auto add = [&](double value, int bits) {
    x.insert(x.end(), {static_cast<Source>(value), static_cast<Source>(-value)});
    expected.insert(expected.end(), {std::uint16_t(bits), std::uint16_t(bits | 0x8000)});
  };
  for (int bits = 0; bits < infinite; ++bits) {
    const double value = value_of(bits, mantissa_bits);
    const auto middle = static_cast<Source>((value + value_of(bits + 1, mantissa_bits)) / 2);
    add(value, bits);
    add(std::nextafter(middle, Source{0}), bits);
    add(middle, bits + bits % 2);
    add(std::nextafter(middle, Source(infinity)), bits + 1);
  }
  add(std::numeric_limits<Source>::denorm_min(), 0);
  add(std::numeric_limits<Source>::max(), infinite);
  add(infinity, infinite);
  x.push_back(not_a_number);
  expected.push_back(0x7fff);

  std::vector<T> y(x.size());
  trine::copy(mode, x, out(y));
  CHECK(std::memcmp(y.data(), expected.data(), 2 * y.size()) == 0);
}

template <class T>
void check_conversions(Mode mode, int mantissa_bits) {
  check_rounding<T, float>(mode, mantissa_bits);
  check_rounding<T, double>(mode, mantissa_bits);

  const int infinite = 0x7fff >> mantissa_bits << mantissa_bits;
  std::vector<T> all;
  std::vector<float> expected;
  for (int bits = 0; bits < 1 << 16; ++bits) {
    const int size = bits & 0x7fff;
    const double value =
        size < infinite ? value_of(size, mantissa_bits) : (size == infinite ? infinity : NAN);
    all.push_back(std::bit_cast<T>(static_cast<std::uint16_t>(bits)));
    expected.push_back(static_cast<float>(bits == size ? value : -value));
  }
  std::vector<float> wide(all.size());
  trine::copy(mode, all, out(wide));
  CHECK(same_bits(wide, expected));
}

TEST_MODES("Half and BFloat16 round to the nearest even, and widen exactly") {
  check_conversions<Half>(mode, 10);
  check_conversions<BFloat16>(mode, 7);
}

TEST_CASE("Half and BFloat16 act as floats in expressions") {
  static_assert(Half(2049) == 2048 && Half(65519.0) == 65504 && BFloat16(257U) == 256);
  static_assert(std::is_same_v<decltype(trine::math::exp(Half(1))), float>);
  // Rounded through a double, this would be a tie.
  CHECK(BFloat16((std::int64_t{257} << 53) + 1) == 258 * 0x1p53F);
  CHECK(BFloat16(-(std::int64_t{257} << 53) - 1) == -258 * 0x1p53F);
  Half x = 1.5F;
  x *= x + 1;
  CHECK(x == 3.75F);
  CHECK(static_cast<BFloat16>(x) == 3.75F);
  CHECK(trine::math::max(x, Half(not_a_number)) == 3.75F);
  CHECK(trine::math::saturate_cast<std::int8_t>(Half(300)) == 127);
}

template <class T>
std::vector<T> numbers(std::initializer_list<float> values) {
  std::vector<T> result;
  for (const float value : values) result.push_back(static_cast<T>(value));
  return result;
}

template <class T>
void check_extremes(Mode mode) {
  const auto x = numbers<T>({not_a_number, 3, 1, not_a_number, 3});
  CHECK(static_cast<float>(trine::min(mode, x)) == 1);
  CHECK(trine::arg_max(mode, x).index == 1);
  CHECK(std::signbit(static_cast<float>(trine::min(mode, numbers<T>({0.0F, -0.0F, 0.0F})))));
}

template <class T>
void check_short_float(Mode mode) {
  check_extremes<T>(mode);
  const auto total = trine::sum(mode, std::vector<T>(100'000, static_cast<T>(1.0F)));
  static_assert(std::is_same_v<decltype(total), const float>);
  CHECK(total == 100'000);
}

TEST_MODES("16-bit floats sum in float, and their NaNs lose") {
  check_short_float<Half>(mode);
#if TRINE_NVCC
  check_short_float<__nv_bfloat16>(mode);
  CHECK(__half2float(trine::min(mode, numbers<__half>({not_a_number, 3, 1}))) == 1);
#else
  check_short_float<BFloat16>(mode);
#endif
}

struct BlockTotals {
  static constexpr trine::Shape block{1024};
  TRINE_HD void operator()(auto& threads, trine::BlockView<const Half> x,
                           trine::BlockView<Half> prefixes, trine::View<Half> cells) const {
    const auto own = [&](int i) { return x(i); };
    const Half total = threads.reduce(Plus{}, own);
    const auto running = threads.inclusive_scan(Plus{}, own);
    threads.each([&](int i) {
      prefixes(i) = running(i);
      trine::atomic_add(cells(0), 1.0F);
      trine::atomic_max(cells(1), i == 7 ? not_a_number : static_cast<float>(i));
      trine::atomic_max(cells(2), total);
    });
  }
};

TEST_MODES("running and grouped totals of halves are rounded once") {
  // Small whole numbers, whose sums are exact in a float and not in a Half.
  std::vector<Half> x;
  std::vector<Half> expected;
  int total = 0;
  for (const int value : support::random_vector(1024, 0, 63)) {
    x.emplace_back(value);
    expected.emplace_back(total += value);
  }
  std::vector<Half> y(x.size());
  trine::inclusive_scan(mode, Plus{}, x, out(y));
  CHECK(same_bits(y, expected));

  CHECK(trine::reduce(mode, Plus{}, Half(0), x) == Half(total));
  trine::Array<Half> stored(1);
  trine::sum(mode, x, trine::into(stored));
  CHECK(stored.read()[0] == Half(total));

  std::vector<Half> one(1);
  trine::reduce_rows(mode, Plus{}, Half(0), trine::rows(trine::shaped(x, 1, 1024)), out(one));
  CHECK(one[0] == Half(total));
  const auto groups = trine::reduce_by_key(mode, Plus{}, std::vector<Half>(x.size()), x);
  CHECK(same_bits(groups.values.to_vector(), one));

  std::vector<Half> cells(3);
  std::ranges::fill(y, 0);
  trine::for_each_block(mode, BlockTotals{}, x, out(y), trine::inout(trine::whole(cells)));
  CHECK(same_bits(y, expected));
  CHECK(same_bits(cells, std::vector<Half>{1024, 1023, total}));
}

TEST_MODES("halves are sorted and counted by their values") {
  std::vector<Half> x;
  for (const auto bits : support::random_vector<std::uint16_t>(20'000, 0, 0xffff)) {
    x.push_back(std::bit_cast<Half>(bits % 16 == 0 ? std::uint16_t(bits & 0x8000) : bits));
  }
  std::vector<std::int64_t> counts(3);
  for (const float value : x) {
    if (value >= -1 && value < 2) ++counts[static_cast<std::size_t>(std::floor(value) + 1)];
  }
  CHECK(trine::histogram(mode, trine::Bins{3, -1, 2}, x).to_vector() == counts);

  auto expected = x;
  std::ranges::stable_sort(expected, [](float a, float b) { return a < b || (b != b && a == a); });
  trine::sort(mode, trine::inout(x));
  CHECK(same_bits(x, expected));
}

TEST_MODES("128-bit integers keep all their bits") {
  const Int128 large = Int128{1} << 70;
  const bool adds = trine::sum(mode, std::vector<Int128>{large, 1}) == large + 1;
  CHECK(adds);
  std::vector<Int128> x(3);
  trine::iota(mode, -large, out(x));
  const bool counts = x == std::vector<Int128>{-large, 1 - large, 2 - large};
  CHECK(counts);
  CHECK(trine::Less{}(-large, 1U));
  CHECK(trine::math::saturate_cast<int>(-large) == std::numeric_limits<int>::min());
  CHECK(trine::math::ldexp(1.0, -large) == 0);
}

template <class T>
struct ComplexArithmetic {
  using C = std::complex<T>;
  TRINE_HD std::array<C, 8> operator()(C z, C w) const {
    const T x = w.real();
    C compound = z;
    compound *= w;
    compound -= z;
    return {z + w, z * w, z / w, compound, (z + x) * x, x - z / x, x * (x + (z - x)), x / z};
  }
};

template <class T>
void check_std_complex(Mode mode) {
  using C = std::complex<T>;
  support::Random random(5);
  std::vector<C> z{{1, 2}, {T(infinity), T(not_a_number)}};
  std::vector<C> w{{3, 4}, {3, 4}};
  while (z.size() < 1000) {
    for (auto* list : {&z, &w})
      list->push_back({random.between<T>(-9, 9), random.between<T>(-9, 9)});
  }
  std::vector<std::array<C, 8>> y(z.size());
  trine::transform(mode, ComplexArithmetic<T>{}, z, w, out(y));
  CHECK(y[0][1] == C(-5, 10));
  CHECK(std::isinf(y[1][1].real()));
  int differences = 0;
  for (std::size_t i = 2; i < z.size(); ++i) {
    differences += y[i] != ComplexArithmetic<T>{}(z[i], w[i]) ? 1 : 0;
  }
  CHECK(differences == 0);
}

TEST_MODES("std::complex has the host's arithmetic") {
  check_std_complex<float>(mode);
  check_std_complex<double>(mode);

  using C = std::complex<double>;
  CHECK(trine::sum(mode, std::vector<C>(1000, {3, 4})) == C(3000, 4000));
  const std::vector<std::complex<float>> turns(1001, {0, 1});
  std::vector<C> y(turns.size());
  trine::inclusive_scan(mode, trine::Multiplies{}, turns, out(y));
  CHECK(y[998] == C(0, -1));
  CHECK(y[1000] == C(0, 1));
}

}  // namespace
