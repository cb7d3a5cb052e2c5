// Many host threads. With SingleCpu and the stand-in, these are the cases for ThreadSanitizer.
#include <algorithm>
#include <atomic>
#include <thread>
#include <vector>

#include "support/modes.hpp"
#include "support/routines.hpp"
#include "support/stand_in.hpp"

using machine::Cell;
using machine::Mix;
using support::gpu_or_stand_in;
using trine::Array;
using trine::Executor;
using trine::Index;
using trine::Mode;
using trine::out;
using trine::slice;

namespace {

constexpr int thread_count = 8;

// Returns how many of the threads returned true.
template <class Work>
int count_on_threads(const Work& work) {
  std::atomic<int> right{0};
  std::vector<std::jthread> threads;
  for (int i = 0; i < thread_count; ++i) threads.emplace_back([&, i] { right += work(i) ? 1 : 0; });
  threads.clear();
  return right;
}

// What a zero becomes.
Cell after(int steps, Cell salt) {
  Cell value = 0;
  for (int i = 0; i < steps; ++i) value = Mix{salt}(value);
  return value;
}

std::vector<Executor> varied_executors(Mode mode, std::size_t limit) {
  return {Executor{Mode::SingleCpu}, gpu_or_stand_in(mode), gpu_or_stand_in(mode),
          gpu_or_stand_in(mode, {.devices = {0, 0}}),
          gpu_or_stand_in(mode, {.memory_limit = limit})};
}

}  // namespace

TEST_MODES("threads share executors and a memory that is too small for them all") {
  constexpr Index count = 20000;
  const auto executors = varied_executors(mode, 200 << 10);
  CHECK(thread_count == count_on_threads([&](int thread) {
          const auto salt = static_cast<Cell>(thread + 1);
          Array<Cell> own(count);
          bool right = true;
          for (int step = 1; step <= 40; ++step) {
            const Executor& executor =
                executors[static_cast<std::size_t>(step * thread) % executors.size()];
            trine::transform(executor, Mix{salt}, own, out(own));
            if (step % 4 == 0)
              right =
                  right && trine::sum(executor, own) == std::uint64_t{after(step, salt)} * count;
          }
          return right;
        }));
}

TEST_MODES("threads read one Array, and write interleaved boxes of another") {
  constexpr Index rows = 50;
  const auto executors = varied_executors(mode, 64 << 10);
  const std::vector<Cell> ones(rows * 16, 1);
  const Array<Cell, 2> shared(trine::shaped(ones, rows, 16));
  Array<Cell, 2> grid(rows, 16 * thread_count);
  CHECK(thread_count == count_on_threads([&](int thread) {
          const auto mine = slice(grid, {0, 16 * thread}, {rows, 16});
          for (int step = 0; step < 30; ++step) {
            const Executor& executor =
                executors[static_cast<std::size_t>(step + thread) % executors.size()];
            trine::for_each(executor, Mix{static_cast<Cell>(thread)}, shared, trine::inout(mine));
          }
          return shared.read()(0, 0) == 1;
        }));
  const auto view = grid.read();
  for (Index i = 0; i < grid.size(); i += 5)
    CHECK(view[i] == 30 * Mix{static_cast<Cell>(i / 16 % thread_count)}(1));
}

TEST_MODES("what one thread has queued on one executor, the next sees on another") {
  const Index count = mode == Mode::ParallelGpu ? 64 << 20 : 1 << 16;
  const Executor first = gpu_or_stand_in(mode);
  const Executor second = gpu_or_stand_in(mode);
  Array<Cell> a(count);
  for (int step = 1; step <= 10; ++step) {
    std::jthread([&] { trine::transform(first, Mix{3}, a, out(a)); }).join();
    CHECK(trine::sum(second, a) ==
          std::uint64_t{after(step, 3)} * static_cast<std::uint64_t>(count));
  }
}

TEST_MODES("a fault reaches its call's thread and the readers of its output, and no other") {
  const Executor gpu = gpu_or_stand_in(mode);
  const Array<Cell> source(std::vector<Cell>{5, 6});
  const Array<int> good(std::vector{1, 0});
  const Array<int> bad(std::vector{1, 9});
  Array<Cell> both(4, "both");
  Array<Cell> derived(2, "derived");
  Array<Cell> rewritten(2);
  Array<Cell> after_it(2);
  const auto elsewhere = [](const auto& work) { std::jthread(work).join(); };

  trine::gather(gpu, good, source, out(slice(both, 0, 2)));
  trine::gather(gpu, bad, source, out(slice(both, 2, 2)));
  trine::transform(gpu, Mix{0}, slice(both, 2, 2), out(derived));
  trine::gather(gpu, bad, source, out(rewritten));
  trine::transform(gpu, Mix{0}, source, out(rewritten));
  trine::gather(gpu, good, slice(both, 0, 2), out(after_it));
  elsewhere([&] {
    CHECK_ERROR(Incomplete, "gather: index 9 is outside", trine::sum(gpu, derived));
    CHECK(trine::sum(gpu, source) == 11);
    trine::wait(gpu);
    CHECK(trine::sum(gpu, slice(both, 0, 2)) == 11);
    CHECK(after_it.to_vector() == std::vector<Cell>{5, 6});
    CHECK(rewritten.read()[1] == Mix{0}(6));
    CHECK_ERROR(Incomplete, "Array \"both\" was left incomplete", both.read());
    CHECK_ERROR(Incomplete, "index 9", trine::sum(Mode::SingleCpu, derived));
    CHECK_ERROR(Incomplete, "index 9", derived.device_read(gpu));
  });
  CHECK_ERROR(OutOfRange, "index 9 is outside the source of gather", trine::wait(gpu));
  trine::wait(gpu);
  CHECK_ERROR(Incomplete, "index 9", both.read());
  trine::gather(gpu, good, source, out(slice(both, 2, 2)));
  CHECK(trine::sum(gpu, both) == 22);

  // A new thread may get the id of one that has ended, and must not get its error.
  elsewhere([&] { trine::gather(gpu, bad, source, out(derived)); });
  elsewhere([&] { CHECK(trine::sum(gpu, source) == 11); });
  trine::gather(gpu, bad, source, out(rewritten));
  CHECK_ERROR(OutOfRange, "index 9", rewritten.read());
}

TEST_MODES("a fault is not lost among many queued calls") {
  const Executor gpu = gpu_or_stand_in(mode);
  const Array<int> order(std::vector{1, 0});
  Array<Cell> a(2);
  Array<Cell> b(2);
  Array<Cell> sound(2);
  std::jthread([&] { trine::gather(gpu, Array<int>(std::vector{0, -3}), b, out(a)); }).join();
  for (int i = 0; i < 700; ++i) trine::gather(gpu, order, b, out(sound));
  trine::wait(gpu);
  CHECK(sound.read()[0] == 0);
  CHECK_ERROR(Incomplete, "index -3", a.read());
}
