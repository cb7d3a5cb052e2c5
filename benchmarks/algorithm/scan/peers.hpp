// The peers of the single-pass verbs. They write into memory that is already there, whereas
// Trine's copy_if and reduce_by_key also allocate their results.
#pragma once

#include <cstddef>
#include <cstdint>

namespace peers {

// Counts are of elements; a function that returns one gives how many it wrote.
using Count = std::int64_t;

// Hand-written loops, under OpenMP for all cores. Thrust does the reductions by key.
struct Host {
  bool on_all_cores;

  template <class T>
  void inclusive_sum(const T* x, Count count, T* y) const;
  Count copy_below(const int* x, Count count, int limit, int* y) const;
  Count sum_by_key(const int* keys, const float* values, Count count, int* keys_out,
                   float* sums) const;
};

// On device memory. Each function waits for its result.
class Cub {
 public:
  Cub();
  Cub(const Cub&) = delete;
  Cub& operator=(const Cub&) = delete;
  ~Cub();

  template <class T>
  void inclusive_sum(const T* x, Count count, T* y);
  Count copy_below(const int* x, Count count, int limit, int* y);
  Count sum_by_key(const int* keys, const float* values, Count count, int* keys_out, float* sums);

 private:
  std::size_t scratch_bytes_ = std::size_t{64} << 20;
  void* scratch_ = nullptr;
  int* written_ = nullptr;  // pinned
};

}  // namespace peers
