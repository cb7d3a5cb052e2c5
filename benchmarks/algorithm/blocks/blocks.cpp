// The routines of the samples against hand-written code, which must give the same bits.
#include <cstring>
#include <stdexcept>
#include <vector>

#include "algorithm/blocks/peers.hpp"
#include "matrix_product.hpp"
#include "nbody.hpp"
#include "support/bench.hpp"

namespace {

using trine::Mode;

constexpr float kick_time = 0.002F;

template <class T>
std::vector<T> as(const std::vector<float>& values) {
  std::vector<T> result(values.size() * sizeof(float) / sizeof(T));
  std::memcpy(result.data(), values.data(), values.size() * sizeof(float));
  return result;
}

template <class T, int Rank>
void require_same(const trine::Array<T, Rank>& ours, const std::vector<float>& theirs) {
  if (std::memcmp(ours.to_vector().data(), theirs.data(), theirs.size() * sizeof(float)) != 0) {
    throw std::runtime_error("Trine and its peer disagree");
  }
}

struct Product {
  int n;
  std::vector<float> left = support::random_vector(trine::Index{n} * n, -1.0F, 1.0F, 1);
  std::vector<float> right = support::random_vector(trine::Index{n} * n, -1.0F, 1.0F, 2);
  trine::Array<float> a{left}, b{right};
  trine::Array<float, 2> c{n, n};

  void run(Mode mode) {
    trine::for_each_block(mode, sample::TiledProduct{}, trine::whole(trine::shaped(a, n, n)),
                          trine::whole(trine::shaped(b, n, n)), trine::out(c));
    trine::wait(mode);
  }
};

struct Cloud {
  int n;
  std::vector<float> values = support::random_vector(4L * n, 0.0F, 1.0F);
  std::vector<float> speeds = support::random_vector(3L * n, -1.0F, 1.0F, 2);
  trine::Array<sample::Body> bodies{as<sample::Body>(values)};
  trine::Array<sample::Velocity> velocities{as<sample::Velocity>(speeds)};

  void run(Mode mode) {
    trine::for_each_block(mode, sample::Kick{kick_time}, trine::whole(bodies),
                          trine::inout(velocities));
    trine::wait(mode);
  }
};

}  // namespace

BENCH("blocks/product") {
  Product product{1024};
  std::vector<float> c(product.left.size());
  const auto ours = [&] { product.run(Mode::SingleCpu); };
  const auto theirs = [&] {
    peers::product_ikj(product.left.data(), product.right.data(), c.data(), product.n);
  };
  ours(), theirs();
  require_same(product.c, c);
  bench::compare({"Tiled matrix product, one core", "plain i-k-j loop", 2.0}, ours, theirs);
}

BENCH("blocks/nbody") {
  Cloud cloud{4096};
  const auto ours = [&] { cloud.run(Mode::SingleCpu); };
  const auto theirs = [&] {
    peers::kick_lanes(cloud.values.data(), cloud.speeds.data(), cloud.n, kick_time);
  };
  ours(), theirs();
  require_same(cloud.velocities, cloud.speeds);
  bench::compare({"N-body, one core", "hand-written loop, lanes innermost", 0.9}, ours, theirs);
}

BENCH_GPU("blocks/product-gpu") {
  Product product{4096};
  const peers::DeviceFloats a = peers::upload(product.left), b = peers::upload(product.right),
                            c = peers::upload(product.left);
  const auto ours = [&] { product.run(Mode::ParallelGpu); };
  const auto theirs = [&] { peers::product_cuda(a.get(), b.get(), c.get(), product.n); };
  ours(), theirs();
  require_same(product.c, peers::download(c, product.left.size()));
  bench::compare({"Tiled matrix product, GPU", "hand-written CUDA", 0.95}, ours, theirs);
}

BENCH_GPU("blocks/nbody-gpu") {
  Cloud cloud{1 << 17};
  const peers::DeviceFloats bodies = peers::upload(cloud.values),
                            speeds = peers::upload(cloud.speeds);
  const auto ours = [&] { cloud.run(Mode::ParallelGpu); };
  const auto theirs = [&] { peers::kick_cuda(bodies.get(), speeds.get(), cloud.n, kick_time); };
  ours(), theirs();
  require_same(cloud.velocities, peers::download(speeds, cloud.speeds.size()));
  bench::compare({"N-body, GPU", "hand-written CUDA", 0.95}, ours, theirs);
}
