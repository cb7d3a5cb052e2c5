// Every operator of lanes against the scalar one.
#include <cstdint>

#include "lanes/each_lane.hpp"

// The scalar texts mix types on purpose.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"
#pragma GCC diagnostic ignored "-Wsign-compare"

namespace {

using namespace lanes_test;
using trine::cast, trine::Like, trine::select;

constexpr auto arithmetic = [](auto record, auto a, auto b) {
  record(a + b, a - b, a * b, a / b, -a, +a, !a);
  record(a == b, a != b, a<b, a <= b, a> b, a >= b, a && b, a || b, select(a < b, a, b));
};

constexpr auto bitwise = [](auto record, auto a, auto b) {
  record(a % b, a & b, a | b, a ^ b, ~a, a << (b & 7), a >> (b & 7));
};

enum class Kind : short { Metal, Gas };

template <class F>
struct Vec2 {
  F x, y;
};

}  // namespace

TEST_CASE("arithmetic and comparisons give the scalar type and value") {
  check_each_lane(arithmetic, inputs(-9.0F, 9.0F, 1), inputs(-9.0F, 9.0F, 2));
  check_each_lane(arithmetic, inputs(-9.0F, 9.0F, 3), inputs(-9.0, 9.0, 4));
  check_each_lane(arithmetic, inputs(-40000, 40000, 5), inputs(1U, ~0U, 6));
  check_each_lane(arithmetic, inputs<std::int8_t>(-128, 127, 7),
                  inputs<std::uint16_t>(1, 65535, 8));
  check_each_lane(arithmetic, inputs<std::int64_t>(-1LL << 40, 1LL << 40, 9),
                  inputs(1, 1 << 20, 10));
  check_each_lane(arithmetic, inputs(-9.0L, 9.0L, 11), inputs<std::uint64_t>(1, ~0ULL, 12));
}

TEST_CASE("so do the operators of integers") {
  check_each_lane(bitwise, inputs<std::int16_t>(-32768, 32767, 1), inputs<char>(1, 127, 2));
  check_each_lane(bitwise, inputs<std::uint64_t>(0, ~0ULL, 3), inputs(1, 1 << 30, 4));
  check_each_lane(bitwise, inputs(0U, ~0U, 5), inputs<std::int64_t>(1, 1LL << 60, 6));
}

TEST_CASE("lanes mix with plain values, and assign as scalars do") {
  const auto text = [](auto record, auto x, auto i) {
    constexpr decltype(x) half = 0.5F;
    record(x * 0.1, 3 - x, x * half, i / 7, 100U > i, 1 << (i & 15), i * -0.0F, 2.5 >= x);
    Like<decltype(x), std::uint8_t> narrow = i;
    record(narrow += 200);
    record(narrow >>= 1);
    record(x *= 0.1);
    record(x -= i);
    record(i *= 1.5F);
    record(i %= 11);
    record(i++);
    record(--i);
    record(i ^= narrow);
  };
  check_each_lane(text, inputs(-9.0F, 9.0F, 1), inputs(-1000, 1000, 2));
}

TEST_CASE("masks are bools") {
  const auto text = [](auto record, auto x, auto y) {
    auto p = x < 0;
    const auto q = y > 1;
    Like<decltype(x), bool> done = false;
    record(p && q, p || done, p == q, p ^ q, p & q, p + q, p * x, !p, p && true, select(p, q, !q));
    record(select(p, 1, 2.5), select(true, x, 1), select(p | q, x, y), cast<double>(p));
    record(p &= q);
    record(done |= q);
    record(p ^= q);
  };
  check_each_lane(text, inputs(-2.0F, 2.0F, 1), inputs(-2.0, 2.0, 2));
}

TEST_CASE("casts") {
  const auto text = [](auto record, auto x, auto i) {
    const auto small = select(trine::math::abs(x) < 100, x, -0.5);
    record(cast<float>(x), cast<double>(cast<float>(x)), cast<bool>(x),
           cast<float>(cast<int>(small)));
    record(cast<std::int64_t>(small), cast<std::int8_t>(small), cast<unsigned>(small + 100));
    record(cast<float>(i), cast<double>(i), cast<float>(cast<unsigned>(i)), cast<short>(i));
    record(cast<float>(cast<trine::Half>(x)), cast<Kind>(i & 1) == Kind::Gas);
    const Vec2<decltype(x)> v = select(i % 2 == 0, Vec2<decltype(x)>{x, small}, Vec2<double>{1, 2});
    record(v.x, v.y);
  };
  check_each_lane(text, inputs(-99.0, 99.0, 1), inputs<std::uint64_t>(0, ~0ULL, 2));
}

TEST_CASE("any and all look at every lane") {
  const auto text = [](auto record, auto lane) {
    constexpr int count = lanes::count_of<decltype(lane)>;
    constexpr int width = count == 0 ? 1 : count;
    bool right = !trine::any(lane < 0) && trine::all(lane >= 0);
    for (int k = 0; k < count; ++k)
      right = right && trine::any(lane % width == k) && !trine::all(lane % width != k);
    record(Like<decltype(lane), bool>(right));
  };
  Inputs<int> numbers{};
  for (int i = 0; i < input_count; ++i) numbers[i] = i;
  check_each_lane(text, numbers);
}
