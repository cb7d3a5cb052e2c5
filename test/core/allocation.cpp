// What a CPU call allocates, counted by replacing operator new.
#include <atomic>
#include <cstdlib>
#include <new>
#include <vector>

#include "support/modes.hpp"

namespace {

std::atomic<std::size_t> allocated_bytes{0};

std::size_t bytes_for_calls(trine::Mode mode, std::size_t count) {
  std::vector<float> x(count, 1.F);
  trine::Array<float> y(x);
  const std::size_t before = allocated_bytes;
  trine::transform(
      mode, [](float value) { return 2 * value; }, x, trine::out(y));
  const float total = trine::sum(mode, y);
  const std::size_t bytes = allocated_bytes - before;
  CHECK(total == 2 * static_cast<float>(count));
  return bytes;
}

}  // namespace

TRINE_NOINLINE void* operator new(std::size_t bytes) {
  allocated_bytes += bytes;
  void* block = std::malloc(bytes);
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
  bytes_for_calls(trine::Mode::ParallelCpu, 1 << 20);  // starts the threads
  CHECK(bytes_for_calls(trine::Mode::ParallelCpu, 1 << 23) < (sizeof(float) << 23) / 1000);
}
