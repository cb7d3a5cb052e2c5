#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace peers {

enum class Cores { One, All };

int core_count();
void empty_parallel_for();

void fast_level(Cores cores, std::span<const float> x, std::span<float> y);
float fast_sum(std::span<const float> x);

// BabelStream's operations as hand-written loops, under OpenMP for all cores.
template <class T>
struct Loops {
  void copy() const;   // c = a
  void mul() const;    // b = s * c
  void add() const;    // c = a + b
  void triad() const;  // a = b + s * c
  [[nodiscard]] T dot() const;

  Cores cores;
  std::span<T> a, b, c;
  T s;
};

// The same with Thrust and CUB, on three device arrays of its own. Every call waits for the GPU.
template <class T>
class Device {
 public:
  Device(std::size_t size, T s);
  ~Device();

  void copy();
  void mul();
  void add();
  void triad();
  T dot();
  void level();        // b = level(a)
  void device_copy();  // b = a, by cudaMemcpy
  T sum();             // of a

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Loops under `omp parallel for`.
void openmp_triad(std::span<double> a, std::span<const double> b, std::span<const double> c);
void openmp_pressure(std::span<double> p, std::span<const double> e, std::span<const double> v);
double openmp_dot(std::span<const double> a, std::span<const double> b);

// Launches a kernel that stores one value, and waits for it.
void raw_launch_and_wait();

}  // namespace peers
