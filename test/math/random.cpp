// Random against known answers, a plain Philox, and the laws of its distributions.
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <vector>

#include "support/modes.hpp"

namespace {

using Words = std::array<std::uint32_t, 4>;
constexpr std::uint64_t seed = 0x0123'4567'89ab'cdef;

// The generator as its paper states it.
Words plain_philox(Words x, std::array<std::uint32_t, 2> key) {
  for (int round = 0; round < 10; ++round, key[0] += 0x9E3779B9, key[1] += 0xBB67AE85) {
    const std::uint64_t a = std::uint64_t{0xD2511F53} * x[0];
    const std::uint64_t b = std::uint64_t{0xCD9E8D57} * x[2];
    x = {static_cast<std::uint32_t>(b >> 32 ^ x[1] ^ key[0]), static_cast<std::uint32_t>(b),
         static_cast<std::uint32_t>(a >> 32 ^ x[3] ^ key[1]), static_cast<std::uint32_t>(a)};
  }
  return x;
}

struct PhiloxOfRepeated {
  TRINE_HD Words operator()(std::uint32_t w) const {
    const auto x = trine::detail::philox({w, w, w, w}, w, w);
    return {x.w0, x.w1, x.w2, x.w3};
  }
};

TEST_MODES("Philox4x32-10 gives the known answers") {
  const std::vector<std::uint32_t> inputs{0, 0xFFFFFFFF};
  std::vector<Words> words(2);
  trine::transform(mode, PhiloxOfRepeated{}, inputs, trine::out(words));
  CHECK((words[0] == Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
  CHECK((words[1] == Words{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  CHECK(trine::Random{0, 0}.bits() == 0x6627e8d5);
}

// Every kind of draw, in an order that crosses blocks and keeps a spare normal of each type.
struct Draws {
  std::vector<std::uint32_t> word;
  std::vector<std::uint64_t> wide;
  std::vector<float> single, normal_a, normal_b;
  std::vector<double> twice, normal_c, normal_d;
};

constexpr std::int64_t first_index = (std::int64_t{1} << 32) - 1000;
constexpr std::uint32_t substream = 7;

struct Draw {
  TRINE_HD void operator()(trine::Index i, std::uint32_t& word, std::uint64_t& wide, float& single,
                           double& twice, float& a, float& b, double& c, double& d) const {
    trine::Random random{seed, first_index + i, substream};
    word = random.bits();
    wide = random.bits64();
    twice = random.uniform<double>();
    a = random.normal<float>();
    single = random.uniform<float>();
    c = random.normal<double>();
    b = random.normal<float>();
    d = random.normal<double>();
  }
};

Draws draw(trine::Mode mode, std::size_t n) {
  using trine::out;
  const std::vector<float> floats(n);
  const std::vector<double> doubles(n);
  Draws d{std::vector<std::uint32_t>(n),
          std::vector<std::uint64_t>(n),
          floats,
          floats,
          floats,
          doubles,
          doubles,
          doubles};
  trine::for_each(mode, Draw{}, trine::indices(std::ssize(floats)), out(d.word), out(d.wide),
                  out(d.single), out(d.twice), out(d.normal_a), out(d.normal_b), out(d.normal_c),
                  out(d.normal_d));
  return d;
}

// Whether first + i second is the Box-Muller pair of u and turn, to a few roundings of T.
template <class T>
bool is_pair(T first, T second, long double u, long double turn) {
  const long double radius = std::sqrt(-2 * std::log(u));
  const long double angle = 2 * std::numbers::pi_v<long double> * turn;
  return std::hypot(first - radius * std::cos(angle), second - radius * std::sin(angle)) <=
         4 * std::numeric_limits<T>::epsilon() * radius;
}

TEST_MODES("every draw follows the documented layout") {
  const Draws d = draw(mode, 20'000);
  for (std::size_t i = 0; i < d.word.size(); ++i) {
    const std::uint64_t index = first_index + i;
    std::vector<std::uint64_t> w;
    for (std::uint32_t block = 0; block < 3; ++block) {
      const Words words = plain_philox({block, substream, static_cast<std::uint32_t>(index),
                                        static_cast<std::uint32_t>(index >> 32)},
                                       {0x89abcdef, 0x01234567});
      w.insert(w.end(), words.begin(), words.end());
    }
    const auto float_at = [&](std::size_t k) { return static_cast<float>(w[k] >> 8) * 0x1p-24F; };
    const auto double_at = [&](std::size_t k) {
      return static_cast<double>((w[k + 1] << 32 | w[k]) >> 11) * 0x1p-53;
    };
    const float u = (static_cast<float>(w[5] >> 1) + 0.5F) * 0x1p-31F;
    REQUIRE(d.word[i] == w[0]);
    REQUIRE(d.wide[i] == (w[2] << 32 | w[1]));
    REQUIRE(d.twice[i] == double_at(3));
    REQUIRE(is_pair(d.normal_a[i], d.normal_b[i], u, float_at(6)));
    REQUIRE(d.single[i] == float_at(7));
    REQUIRE(is_pair(d.normal_c[i], d.normal_d[i], double_at(8) + 0x1p-53, double_at(10)));
  }
}

TEST_MODES("the normals are frozen") {
  const Draws d = draw(mode, 20'000);
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < d.word.size(); ++i) {
    for (const double x :
         {double{d.normal_a[i]}, double{d.normal_b[i]}, d.normal_c[i], d.normal_d[i]}) {
      hash = support::Random(hash ^ std::bit_cast<std::uint64_t>(x)).bits();
    }
  }
  CHECK(hash == 6359873768628522723U);
}

// Pearson's statistic for equally likely bins lies within five deviations of its mean.
bool is_even(const std::vector<double>& counts) {
  const auto bins = static_cast<double>(counts.size());
  double mean = 0;
  for (const double count : counts) mean += count / bins;
  double statistic = 0;
  for (const double count : counts) statistic += (count - mean) * (count - mean) / mean;
  return statistic < bins - 1 + 5 * std::sqrt(2 * (bins - 1));
}

TEST_MODES("uniforms and normals have their distributions") {
  const Draws d = draw(mode, 1 << 17);
  const auto check = [](const auto& values, auto share_of) {
    std::vector<double> counts(256);
    for (const double x : values) ++counts.at(static_cast<std::size_t>(256 * share_of(x)));
    CHECK(is_even(counts));
  };
  const auto itself = [](double x) { return x; };
  const auto normal_law = [](double x) { return std::erfc(-x / std::numbers::sqrt2) / 2; };
  check(d.single, itself);
  check(d.twice, itself);
  check(d.normal_a, normal_law);
  check(d.normal_d, normal_law);
}

struct LowBitIsSet {
  TRINE_HD int operator()(trine::Index i, int bit) const {
    return static_cast<int>(trine::detail::to_bits(trine::Random{1, i}.uniform<double>()) >> bit &
                            1);
  }
};

TEST_MODES("the low mantissa bits of 2^23 doubles vary") {
  // A double below 2^-k has k trailing zeros, so the lowest bit is set a quarter of the time.
  constexpr trine::Index n = 1 << 23;
  CHECK(std::abs(trine::sum(mode, LowBitIsSet{}, trine::indices(n), 0) - n / 4) < n / 1000);
  CHECK(std::abs(trine::sum(mode, LowBitIsSet{}, trine::indices(n), 12) - n / 2) < n / 1000);
}

struct DrawInteger {
  TRINE_HD std::int64_t operator()(trine::Index i, std::int64_t from, std::int64_t to) const {
    return trine::Random{seed, i}.uniform_int(from, to);
  }
};

TEST_MODES("integers are unbiased, even over most of a word") {
  std::vector<std::int64_t> values(60'000);
  // With a count of 3/4 of the words, a missing rejection doubles the share of one residue mod 3.
  for (const std::int64_t half : {std::int64_t{3}, std::int64_t{3} << 29, std::int64_t{3} << 61}) {
    trine::transform(mode, DrawInteger{}, trine::indices(std::ssize(values)), -half, half - 1,
                     trine::out(values));
    std::vector<double> counts(6);
    for (const std::int64_t x : values) {
      REQUIRE((-half <= x && x < half));
      ++counts[static_cast<std::size_t>((x % 3 + 3) % 3 + (x < 0 ? 3 : 0))];
    }
    CHECK(is_even(counts));
    CHECK(values[5] == DrawInteger{}(5, -half, half - 1));
  }
}

TEST_CASE("integer draws are frozen, and take any range") {
  const auto zero = [] { return trine::Random{0, 0}; };  // 6627e8d5 e169c58d
  CHECK(zero().uniform_int(1, 100) == 1 + (100 * std::int64_t{0x6627e8d5} >> 32));
  CHECK(zero().uniform_int(std::size_t{1}, std::size_t{100}) == 40);
  CHECK(zero().uniform_int(0U, UINT32_MAX) == 0x6627e8d5);
  CHECK(zero().uniform_int(0, (std::int64_t{1} << 40) - 1) == 0xe169c58d66);
  CHECK(zero().uniform_int(INT64_MIN, INT64_MAX) == 0x6169c58d6627e8d5);
  CHECK(zero().uniform_int(5, 5) == 5);
  CHECK(zero().uniform_int(5, 2) == 5);
}

TEST_CASE("the first draws of neighbouring seeds are unrelated") {
  std::uint32_t odd = 0;
  for (int s = 0; s < 100; ++s) odd += trine::Random{s, 0}.bits() & 1;
  CHECK((35 <= odd && odd <= 65));
}

TEST_CASE("a scaled draw stays inside its interval") {
  trine::Random random{seed, 0};
  for (int i = 0; i < 100; ++i) CHECK(random.uniform(1.0F, 1 + 0x1p-23F) == 1);
  trine::Random copy = random;
  CHECK(random.normal(10.0, 2.0) == 10 + 2 * copy.normal<double>());
}

template <class T>
void check_extreme_words() {
  using trine::detail::Bits;
  for (const Bits<T> word : {Bits<T>{0}, ~Bits<T>{0}}) {
    const T turn = trine::detail::unit_interval(word);
    const auto pair = trine::detail::box_muller(trine::detail::above_zero(word), turn);
    CHECK((0 <= turn && turn < 1));
    CHECK((std::isfinite(pair.first) && std::isfinite(pair.second)));
  }
}

TEST_CASE("words of all zeros or all ones give a uniform below 1 and finite normals") {
  check_extreme_words<float>();
  check_extreme_words<double>();
}

TEST_CASE("bounds count by their values, however far apart") {
  constexpr double largest = std::numeric_limits<double>::max();
  for (int i = 0; i < 100; ++i) {
    const auto stream = [i] { return trine::Random{seed, i}; };
    const double share = stream().uniform<double>();
    CHECK(stream().uniform(-largest, largest) == (2 * share - 1) * largest);
    const int expected = stream().uniform_int(-5, 5);
    CHECK(stream().uniform_int(-5, 5U) == expected);
    CHECK(static_cast<std::int64_t>(stream().uniform_int(-5, std::size_t{5})) == expected);
    CHECK(stream().uniform_int(5U, -5) == 5);
  }
}

}  // namespace
