// What a CPU call allocates, counted by replacing operator new.
#include <array>
#include <atomic>
#include <cstdlib>
#include <new>
#include <vector>

#include "support/modes.hpp"

namespace {

std::atomic<std::size_t> allocated_bytes{0};

std::size_t bytes_for_calls(trine::Where where, std::size_t count) {
  std::vector<float> x(count, 1.F);
  trine::Array<float> y(x);
  const std::size_t before = allocated_bytes;
  trine::transform(
      where, [](float value) { return 2 * value; }, x, trine::out(y));
  const float total = trine::sum(where, y);
  const std::size_t bytes = allocated_bytes - before;
  CHECK(total == 2 * static_cast<float>(count));
  return bytes;
}

}  // namespace

TRINE_NOINLINE void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  allocated_bytes += bytes;
  return std::malloc(bytes);
}
TRINE_NOINLINE void* operator new(std::size_t bytes) {
  void* block = operator new(bytes, std::nothrow);
  return block != nullptr ? block : throw std::bad_alloc();
}

TRINE_NOINLINE void operator delete(void* block) noexcept { std::free(block); }
TRINE_NOINLINE void operator delete(void* block, std::size_t /*bytes*/) noexcept {
  std::free(block);
}

TEST_CASE("SingleCpu allocates nothing") {
  CHECK(bytes_for_calls(trine::Mode::SingleCpu, 1) == 0);
  CHECK(bytes_for_calls(trine::Mode::SingleCpu, 1 << 22) == 0);
}

TEST_CASE("ParallelCpu allocates under a thousandth of its input") {
  const trine::Executor executor{trine::Mode::ParallelCpu, {.threads = 16}};
  bytes_for_calls(executor, 1 << 20);  // starts the threads
  CHECK(bytes_for_calls(executor, 1 << 23) < (sizeof(float) << 23) / 1000);
}

TEST_CASE("the partial results of large values do not grow with the input") {
  using Wide = std::array<int, 256>;
  const trine::Executor executor{trine::Mode::ParallelCpu, {.threads = 2}};
  Wide ones{};
  ones.fill(1);
  const std::vector<Wide> x(1 << 16, ones);
  trine::reduce(executor, trine::Plus{}, Wide{}, x);
  const std::size_t before = allocated_bytes;
  CHECK(trine::reduce(executor, trine::Plus{}, Wide{}, x).back() == 1 << 16);
  CHECK(allocated_bytes - before < x.size() * sizeof(Wide) / 1000);
}
