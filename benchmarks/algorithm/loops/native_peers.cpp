#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <array>
#include <functional>
#include <numeric>

#include "peers.hpp"

namespace peers {
namespace {

using Range = tbb::blocked_range<std::size_t>;
constexpr std::size_t grain = 4096;

template <class T, class Value>
void assign(Cores cores, std::span<T> target, Value value) {
  const auto loop = [=](const Range& range) {
    T* __restrict out = target.data();
    const Value local = value;
    for (std::size_t i = range.begin(); i < range.end(); ++i) out[i] = local(i);
  };
  const Range all(0, target.size(), grain);
  if (cores == Cores::One) {
    loop(all);
  } else {
    tbb::parallel_for(all, loop);
  }
}

}  // namespace

template <class T>
void Loops<T>::copy() const {
  assign(cores, c, [*this](std::size_t i) { return a[i]; });
}

template <class T>
void Loops<T>::mul() const {
  assign(cores, b, [*this](std::size_t i) { return s * c[i]; });
}

template <class T>
void Loops<T>::add() const {
  assign(cores, c, [*this](std::size_t i) { return a[i] + b[i]; });
}

template <class T>
void Loops<T>::triad() const {
  assign(cores, a, [*this](std::size_t i) { return b[i] + s * c[i]; });
}

// Independent partial sums let the compiler vectorise.
template <class T>
T Loops<T>::dot() const {
  const auto loop = [this](const Range& range, T total) {
    std::array<T, 32> lanes{};
    std::size_t i = range.begin();
    for (; i + lanes.size() <= range.end(); i += lanes.size()) {
      for (std::size_t lane = 0; lane < lanes.size(); ++lane)
        lanes[lane] += a[i + lane] * b[i + lane];
    }
    for (; i < range.end(); ++i) total += a[i] * b[i];
    return std::accumulate(lanes.begin(), lanes.end(), total);
  };
  const Range all(0, a.size(), grain);
  return cores == Cores::One ? loop(all, 0) : tbb::parallel_reduce(all, T{0}, loop, std::plus{});
}

template struct Loops<float>;
template struct Loops<double>;

}  // namespace peers
