// The integer functions against loops over bits and 128-bit arithmetic, and Divisor against `/`.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <vector>

#include "math/special_values.hpp"
#include "support/modes.hpp"

namespace {

namespace m = trine::math;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

template <class T>
using BitResults = std::array<T, 8>;

struct BitFunctions {
  template <class T>
  TRINE_HD BitResults<T> operator()(T x, T y) const {
    return {static_cast<T>(m::popcount(x)),
            static_cast<T>(m::countl_zero(x)),
            static_cast<T>(m::countr_zero(x)),
            m::rotl(x, y),
            m::rotr(x, y),
            m::bit_reverse(x),
            m::byteswap(x),
            m::mul_hi(x, y)};
  }
};

template <class T>
BitResults<T> bit_by_bit(T x, T y) {
  constexpr unsigned width = 8 * sizeof(T);
  const auto turn = static_cast<unsigned>(y) % width;
  BitResults<T> result{0, width, width};
  const auto set = [&](std::size_t which, unsigned bit) {
    result[which] |= static_cast<T>(std::uint64_t{1} << bit % width);
  };
  for (unsigned bit = 0; bit < width; ++bit) {
    if ((x >> bit & 1) == 0) continue;
    if (result[0]++ == 0) result[2] = static_cast<T>(bit);
    result[1] = static_cast<T>(width - 1 - bit);
    set(3, bit + turn);
    set(4, bit + width - turn);
    set(5, width - 1 - bit);
    set(6, width - 8 - bit / 8 * 8 + bit % 8);
  }
  result[7] = static_cast<T>(static_cast<UnsignedWide>(x) * static_cast<UnsignedWide>(y) >> width);
  return result;
}

template <class T>
void check_bit_functions(trine::Mode mode) {
  const auto inputs = numbers::pairs<T>(5000);
  std::vector<BitResults<T>> results(inputs.x.size());
  std::vector<BitResults<T>> expected;
  for (std::size_t i = 0; i < results.size(); ++i) {
    expected.push_back(bit_by_bit(inputs.x[i], inputs.y[i]));
  }
  trine::transform(mode, BitFunctions{}, inputs.x, inputs.y, trine::out(results));
  CHECK((results == expected));
}

TEST_MODES("bit functions and mul_hi") {
  check_bit_functions<std::uint32_t>(mode);
  check_bit_functions<std::int32_t>(mode);
  check_bit_functions<std::uint64_t>(mode);
  check_bit_functions<std::int64_t>(mode);
}

template <class... To>
struct Saturate {
  using Results = std::array<std::uint64_t, sizeof...(To)>;

  TRINE_HD Results operator()(auto x) const {
    return {static_cast<std::uint64_t>(m::saturate_cast<To>(x))...};
  }

  static Results expected(auto x) {
    const double real = static_cast<double>(x);
    Wide whole = real < 0 ? -(Wide{1} << 100) : Wide{1} << 100;
    if (std::abs(real) < 0x1p100) whole = static_cast<Wide>(x);
    if (std::isnan(real)) whole = 0;
    const auto limit = [&](Wide low, Wide high) {
      return static_cast<std::uint64_t>(whole < low ? low : whole > high ? high : whole);
    };
    return {limit((std::numeric_limits<To>::min)(), (std::numeric_limits<To>::max)())...};
  }
};

template <class From>
void check_saturate_cast(trine::Mode mode) {
  using Cast =
      Saturate<std::int8_t, std::uint8_t, std::int32_t, std::uint32_t, std::int64_t, std::uint64_t>;
  std::vector<From> x = numbers::edge_cases<From>();
  support::Random random(1);
  while (x.size() < 5000) x.push_back(numbers::draw<From>(random));
  std::vector<Cast::Results> results(x.size());
  std::vector<Cast::Results> expected;
  for (const From value : x) expected.push_back(Cast::expected(value));
  trine::transform(mode, Cast{}, x, trine::out(results));
  CHECK((results == expected));
}

TEST_MODES("saturate_cast") {
  check_saturate_cast<float>(mode);
  check_saturate_cast<double>(mode);
  check_saturate_cast<std::int64_t>(mode);
  check_saturate_cast<std::uint32_t>(mode);
}

TEST_CASE("saturate_cast of values out of range") {
  CHECK(m::saturate_cast<unsigned>(-1.0F) == 0);
  CHECK(m::saturate_cast<std::int32_t>(std::nanf("")) == 0);
  CHECK(m::saturate_cast<std::int32_t>(3e9F) == INT32_MAX);
  CHECK(m::saturate_cast<std::int64_t>(UINT64_MAX) == INT64_MAX);
  CHECK(m::saturate_cast<std::uint64_t>(-1) == 0);
}

struct Divide {
  template <class T>
  TRINE_HD void operator()(T n, trine::Divisor<T> d, T& quotient, T& rest) const {
    quotient = n / d;
    rest = n % d;
  }
};

// The dividends are the edge cases, and both sides of the multiples nearest to T's limits, where
// the multiplier's error is greatest.
template <class T>
void check_divisor(trine::Mode mode) {
  const std::vector<T> edges = numbers::edge_cases<T>();
  std::vector<T> divisors = edges;
  support::Random random(2);
  while (divisors.size() < 600) divisors.push_back(numbers::draw<T>(random));
  for (const T d : divisors) {
    if (d == 0) continue;
    std::vector<T> n = edges;
    for (const Wide near :
         {Wide{(std::numeric_limits<T>::min)()}, Wide{(std::numeric_limits<T>::max)()},
          Wide{numbers::draw<T>(random)}, Wide{d}}) {
      for (const int step : {-1, 0, 1}) n.push_back(static_cast<T>(near / d * d + step));
    }
    std::vector<T> quotient(n.size());
    std::vector<T> rest(n.size());
    trine::for_each(mode, Divide{}, n, trine::Divisor{d}, trine::out(quotient), trine::out(rest));
    std::size_t right = 0;
    for (std::size_t i = 0; i < n.size(); ++i) {
      right += quotient[i] == static_cast<T>(Wide{n[i]} / d) && rest[i] == Wide{n[i]} % d;
    }
    REQUIRE_MESSAGE(right == n.size(), "divisor ", d);
  }
}

TEST_MODES("Divisor is exact") {
  check_divisor<std::uint32_t>(mode);
  check_divisor<std::int32_t>(mode);
  check_divisor<std::uint64_t>(mode);
  check_divisor<std::int64_t>(mode);
}

template <class N, class T>
concept Divides = requires(N n, trine::Divisor<T> d) { n / d; };

TEST_CASE("Divisor refuses what it cannot divide exactly") {
  CHECK_ERROR(InvalidArgument, "zero", trine::Divisor<int>(0));
  CHECK_ERROR(InvalidArgument, "does not fit", trine::Divisor<std::uint32_t>(-1));
  CHECK_ERROR(InvalidArgument, "does not fit", trine::Divisor<int>(std::int64_t{1} << 32));
  static_assert(Divides<int, std::int64_t> && Divides<long long, std::int64_t>);
  static_assert(!Divides<std::int64_t, int> && !Divides<unsigned, int> && !Divides<float, int>);
}

TEST_CASE("Divisor defaults to 1 and has compound assignment") {
  static_assert(std::is_same_v<trine::Divisor<int>, m::Divisor<int>>);
  CHECK(-7 / trine::Divisor<int>{} == -7);
  CHECK(UINT64_MAX / trine::Divisor<std::uint64_t>{} == UINT64_MAX);
  int n = 100;
  CHECK((n /= trine::Divisor{-3}) == -33);
  CHECK((n %= trine::Divisor{10}) == -3);
}

struct MixedSigns {
  TRINE_HD std::array<std::int64_t, 7> operator()(int s, unsigned u) const {
    return {(m::min)(s, u),
            (m::min)(std::uint64_t{u}, s),
            (m::max)(s, u),
            m::clamp(u, s, 1),
            m::clamp(s, 1U, u | 1),
            m::mul_hi(s, u),
            m::mul_hi(s, std::int64_t{u} * 3)};
  }
};

TEST_MODES("integers of mixed signs count by their values") {
  auto s = support::random_vector(1000, INT32_MIN, INT32_MAX);
  auto u = support::random_vector(1000, 0U, UINT32_MAX, 2);
  s[0] = -1;
  u[0] = 0;
  std::vector<std::array<std::int64_t, 7>> y(s.size());
  trine::transform(mode, MixedSigns{}, s, u, trine::out(y));
  for (std::size_t i = 0; i < y.size(); ++i) {
    const std::int64_t a = s[i], b = u[i], one = 1;
    const auto tripled = static_cast<int>(trine::detail::Int128{a} * b * 3 >> 32);
    REQUIRE(y[i] == std::array{std::min(a, b), std::min(a, b), std::max(a, b),
                               std::min(std::max(a, b), one), std::clamp(a, one, b | 1),
                               a * b >> 32, std::int64_t{tripled}});
  }
}

}  // namespace
