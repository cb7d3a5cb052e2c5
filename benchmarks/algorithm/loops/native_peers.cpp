#include <cstddef>

#include "peers.hpp"

namespace peers {
namespace {

template <class T, class Value>
void assign(Cores cores, std::span<T> target, Value value) {
  T* __restrict out = target.data();
  if (cores == Cores::One) {
    for (std::size_t i = 0; i < target.size(); ++i) out[i] = value(i);
    return;
  }
#pragma omp parallel for simd firstprivate(value, out)
  for (std::size_t i = 0; i < target.size(); ++i) out[i] = value(i);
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

template <class T>
T Loops<T>::dot() const {
  const T* x = a.data();
  const T* y = b.data();
  T total = 0;
#pragma omp parallel for simd reduction(+ : total) if (parallel : cores == Cores::All)
  for (std::size_t i = 0; i < a.size(); ++i) total += x[i] * y[i];
  return total;
}

template struct Loops<float>;
template struct Loops<double>;

}  // namespace peers
