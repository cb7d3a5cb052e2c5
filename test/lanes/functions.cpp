// trine::math, Complex, Divisor and Random on lanes, against their scalar forms.
#include <cstdint>

#include "lanes/each_lane.hpp"

namespace {

using namespace lanes_test;
namespace m = trine::math;
using trine::Complex, trine::Like;

constexpr auto exact_functions = [](auto record, auto x, auto y) {
  record(m::abs(x), m::copysign(x, y), m::signbit(x), m::isnan(x), m::isinf(x), m::isfinite(x));
  record(-m::fma(x, y, -1.0F), m::sqrt(x), m::min(x, y), m::max(0.0F, x), m::clamp(x, -1, 1));
  record(m::floor(x), m::ceil(x), m::trunc(x), m::rint(x), m::round(x), m::rsqrt(x));
  Like<decltype(x), int> exponent;
  record(m::frexp(x, &exponent));
  record(exponent, m::ldexp(y, exponent), m::nextafter(x, y), m::saturate_cast<int>(x));
};

// The other functions reach their scalar source in just the way that exp and pow do.
constexpr auto some_functions = [](auto record, auto x, auto y) {
  decltype(x) sine, cosine;
  m::sincos(x, &sine, &cosine);
  record(sine, cosine, m::exp(x), m::log(x), m::pow(x, y));
};

constexpr auto other_functions = [](auto record, auto x, auto y) {
  record(m::sin(x), m::cos(x), m::tan(x), m::exp2(x), m::exp10(x), m::expm1(x), m::log2(x));
  record(m::log10(x), m::log1p(x), m::cbrt(x), m::hypot(x, y), m::asin(x), m::acos(x), m::atan(x));
  record(m::atan2(x, y), m::sinh(x), m::cosh(x), m::tanh(x), m::asinh(x), m::acosh(x), m::atanh(x));
  record(m::erf(x), m::erfc(x), m::lgamma(x), m::tgamma(x), m::fmod(x, y), m::remainder(x, 0.3F));
};

}  // namespace

TEST_CASE("math gives each lane the scalar result") {
  const auto x = inputs(-3.0F, 3.0F, 1), y = inputs(-3.0F, 3.0F, 2);
  const auto u = inputs(-3.0, 3.0, 3), v = inputs(-3.0, 3.0, 4);
  check_each_lane(exact_functions, x, y);
  check_each_lane(exact_functions, u, v);
  check_each_lane(some_functions, x, y);
  check_each_lane(some_functions, u, v);
  check_each_lane(other_functions, x, y);
}

TEST_CASE("so do the integer functions and Divisor") {
  const trine::Divisor<int> seven(-7);
  const trine::Divisor<std::uint64_t> large(1000000007);
  const auto text = [&](auto record, auto i, auto u) {
    record(m::abs(i), m::min(i, u), m::popcount(u), m::byteswap(i), m::bit_reverse(u));
    record(m::countl_zero(i), m::countr_zero(u), m::rotl(u, i), m::rotr(i, 3), m::mul_hi(u, u));
    record(i / seven, i % seven, u / large);
    record(u %= large);
  };
  check_each_lane(text, inputs(-2147483647 - 1, 2147483647, 1), inputs<std::uint64_t>(0, ~0ULL, 2));
}

TEST_CASE("so does Complex") {
  const auto text = [](auto record, auto a, auto b, auto c, auto d) {
    Complex<decltype(a)> z{a, b};
    const Complex w(c, d);
    record(z + w, z - w, z * w, z / w, -z, z == w, z * c, 2.0F - z, z * Complex<float>{1, 2});
    record(m::abs(z), m::arg(z), m::norm(z), m::conj(z), m::real(z), m::imag(z), m::polar(a, b));
    record(m::exp(z), m::log(z), m::sqrt(z), trine::select(a < b, z, w));
    record(z *= w);
  };
  check_each_lane(text, inputs(-3.0F, 3.0F, 1), inputs(-3.0F, 3.0F, 2), inputs(-3.0F, 3.0F, 3),
                  inputs(-3.0F, 3.0F, 4));
}

TEST_CASE("each lane has its own random stream, even once the lanes are out of step") {
  const auto text = [](auto record, auto i, auto high) {
    Like<decltype(i), trine::Random> random(42, i);
    record(random.uniform());
    record(random.normal());
    // Some lanes take one word, some two, and many draw again.
    record(random.uniform_int(0, high));
    auto further = random;
    record(further.normal(trine::cast<float>(i), 2.0F));
    random = trine::select(i % 3 == 0, further, random);
    record(random.normal());
    record(random.template uniform<double>(0, trine::cast<double>(high + 1)));
  };
  check_each_lane(text, inputs<trine::Index>(0, 1LL << 40, 1),
                  inputs<trine::Index>(0, 5LL << 30, 2));
}
