// Other libraries' containers, and elements that are only safe to copy by bytes.
#include <array>
#include <tuple>
#include <utility>
#include <vector>

#include "support/modes.hpp"

#if TRINE_NVCC
#include <thrust/device_vector.h>

#include <cuda/std/mdspan>
#endif
#if __has_include(<mdspan>)
#include <mdspan>
#endif

#include <trine/sort.hpp>

using trine::Index;
using trine::out;
using Pair = std::pair<int, float>;
using Triple = std::tuple<int, double, char>;

namespace {

// All that Trine asks of an mdspan. This one runs backwards.
struct BackwardSpan {
  using element_type = int;
  using reference = int&;
  using data_handle_type = int*;
  using index_type = int;

  int* data;
  int count;

  static constexpr std::size_t rank() { return 1; }
  static constexpr bool is_always_strided() { return true; }
  [[nodiscard]] int* data_handle() const { return data; }
  [[nodiscard]] int extent(std::size_t /*axis*/) const { return count; }
  [[nodiscard]] static int stride(std::size_t /*axis*/) { return -1; }
  [[nodiscard]] auto mapping() const {
    return [last = count - 1](int i) { return last - i; };
  }
};

struct MakePair {
  TRINE_HD Pair operator()(Index i, const Pair& shift) const {
    return {static_cast<int>(i * 7 % 1000) + shift.first, static_cast<float>(i) + shift.second};
  }
};

struct AddPairs {
  TRINE_HD Pair operator()(const Pair& a, const Pair& b) const {
    return {a.first + b.first, a.second + b.second};
  }
};

struct FirstIsLess {
  TRINE_HD bool operator()(const Pair& a, const Pair& b) const { return a.first < b.first; }
};

struct FromNeighbour {
  TRINE_HD Triple operator()(trine::Window<Pair> u) const { return {u(1).first, u(0).second, 'x'}; }
};

}  // namespace

TEST_MODES("pairs and tuples are elements and plain values") {
  constexpr int count = 1000;
  trine::Array<Pair> pairs(count);
  trine::transform(mode, MakePair{}, trine::indices(count), Pair{1, 2.0F}, out(pairs));
  CHECK(trine::reduce(mode, AddPairs{}, Pair{0, 0.0F}, pairs) == Pair{500500, 501500.0F});

  std::vector<Pair> sums(count);
  trine::inclusive_scan(mode, AddPairs{}, pairs, out(sums));
  CHECK(sums[2] == Pair{24, 9.0F});

  std::vector<Triple> triples(count);
  trine::transform(mode, FromNeighbour{}, trine::around(pairs, 1, Pair{-1, 0.0F}), out(triples));
  CHECK(triples.front() == Triple{8, 2.0, 'x'});
  CHECK(triples.back() == Triple{-1, 1001.0, 'x'});

  trine::sort(mode, FirstIsLess{}, trine::inout(pairs));
  CHECK(pairs.read()[7] == Pair{8, 3.0F});
  CHECK(trine::sum(mode, trine::field(pairs, &Pair::first)) == 500500);
}

TEST_MODES("anything shaped like an mdspan is data") {
  std::vector<int> x(6);
  trine::iota(mode, out(BackwardSpan{x.data(), 6}));
  CHECK(x == std::vector{5, 4, 3, 2, 1, 0});
#if TRINE_NVCC
  namespace cs = cuda::std;
  trine::iota(mode, out(cs::mdspan<int, cs::dextents<int, 2>, cs::layout_left>(x.data(), 2, 3)));
  CHECK(x == std::vector{0, 3, 1, 4, 2, 5});
#endif
#if defined(__cpp_lib_mdspan)
  trine::iota(mode, out(std::mdspan<int, std::extents<int, 3, 2>, std::layout_left>(x.data())));
  CHECK(x == std::vector{0, 2, 4, 1, 3, 5});
#endif
}

#if TRINE_NVCC
TEST_GPU("a device_vector, and an mdspan of its memory, are used where they are") {
  thrust::device_vector<int> x(6);
  const trine::Stats before = trine::stats();
  namespace cs = cuda::std;
  trine::iota(mode,
              out(cs::mdspan<int, cs::dextents<int, 2>, cs::layout_left>(x.data().get(), 2, 3)));
  CHECK(trine::sum(mode, trine::stepped(std::as_const(x), {2})) == 3);
  trine::sort(mode, trine::Greater{}, trine::inout(x));
  CHECK(trine::stats().bytes_to_device == before.bytes_to_device);
  CHECK(x[1] == 4);
  CHECK_ERROR(InvalidArgument, "only parallel-gpu", trine::sum(trine::Mode::SingleCpu, x));
}
#endif
