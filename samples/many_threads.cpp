// Three host threads form a pipeline, each with an executor of its own, and hand Arrays to one
// another. None waits for its GPU work before it hands over: what one has queued, the next sees.
#include <charconv>
#include <cinttypes>
#include <cstdint>
#include <cstdio>
#include <future>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "options.hpp"

namespace {

using trine::Index;
using Batch = trine::Array<std::int64_t>;

std::vector<int> parse_devices(const std::string& list) {
  std::vector<int> devices;
  std::istringstream words(list + ',');
  for (std::string word; std::getline(words, word, ',');) {
    const char* end = word.data() + word.size();
    const auto [stop, error] = std::from_chars(word.data(), end, devices.emplace_back());
    if (stop != end || error != std::errc{})
      throw sample::UsageError("--devices needs a list such as 0,1, not '" + list + "'");
  }
  return devices;
}

Batch count_from(const trine::Executor& where, Index first, Index size) {
  Batch batch(size);
  trine::transform(where, TRINE_LAMBDA((Index i) { return first + i; }), trine::indices(size),
                   trine::out(batch));
  return batch;
}

Batch make_odd(const trine::Executor& where, Batch batch) {
  trine::for_each(where, TRINE_LAMBDA((std::int64_t& x) { x = 2 * x + 1; }), trine::inout(batch));
  return batch;
}

bool add_odd_numbers(const sample::Options& options) {
  const Index size = options.count<int>("--size", 1000000);
  const Index batches = options.count<int>("--batches", 8);
  if (size * batches > Index{1} << 31) throw sample::UsageError("the sum would overflow");

  // A device that is listed twice counts as two. The CPU modes ignore the list.
  const trine::Executor one{options.mode()};
  const trine::Executor several{options.mode(),
                                {.devices = parse_devices(options.text("--devices", "0,0"))}};
  const trine::Executor host{trine::Mode::SingleCpu};

  // In each round the three threads work on three consecutive batches.
  std::future<Batch> counted, odd;
  std::int64_t total = 0;
  for (Index round = 0; round < batches + 2; ++round) {
    std::future<Batch> finished = std::move(odd);
    odd = counted.valid() ? std::async(std::launch::async, make_odd, several, counted.get())
                          : std::future<Batch>{};
    if (round < batches)
      counted = std::async(std::launch::async, count_from, one, round * size, size);
    if (finished.valid()) total += trine::sum(host, finished.get());
  }

  const Index count = size * batches;
  std::printf("the first %" PRId64 " odd numbers add up to %" PRId64 "\n", count, total);
  return total == count * count;
}

}  // namespace

int main(int argc, char** argv) {
  return sample::run(argc, argv, "[--mode MODE] [--devices LIST] [--size N] [--batches N]",
                     add_odd_numbers);
}
