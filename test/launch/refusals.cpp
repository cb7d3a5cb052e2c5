// What would give a wrong answer is refused, and only in the modes where it would.
#include <array>
#include <cmath>
#include <complex>
#include <limits>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/modes.hpp"

namespace {

using trine::Index;
using trine::indices;
using trine::Mode;
using trine::Shape;
using trine::View;

TEST_MODES("a View that does not describe its rows is refused as data") {
  const std::vector<float> x(8, 1);
  const float* p = x.data();
  CHECK_ERROR(InvalidArgument, "more axes", trine::sum(mode, View<const float>(p, Shape{2, 4})));
  CHECK_ERROR(InvalidArgument, "more axes", trine::whole(View<const float>(p, {2}, {2, 4})));
  float cell = 0;
  const View<const float, 2> converted = View<float, 2>(&cell, {1, 1, 4});
  CHECK_ERROR(InvalidArgument, "more axes", trine::rows(converted));
  CHECK_ERROR(InvalidArgument, "negative", trine::sum(mode, View<const float>(p, {-8})));
  CHECK_ERROR(InvalidArgument, "negative", trine::whole(View<const float, 2>(p, {-2, -4})));
  CHECK_ERROR(InvalidArgument, "null", trine::whole(View<const float>(nullptr, {2})));
  for (const Index pitch : {-4, 0, 3}) {
    CHECK_ERROR(InvalidArgument, "strides",
                trine::whole(View<const float, 2>(p, {2, 4}, {2, pitch})));
  }
  CHECK(trine::sum(mode, View<const float>(p, {8, 1})) == 8);
  CHECK(trine::sum(mode, View<const float>()) == 0);
}

// Checks that the call gives `expected` on the CPU, and is refused on the GPU.
template <class Call>
void check_host_only(Mode mode, const char* cause, double expected, const Call& call) {
  if (mode == Mode::ParallelGpu) {
    CHECK_ERROR(InvalidArgument, cause, call());
  } else {
    CHECK(static_cast<double>(call()) == expected);
  }
}

struct Table {
  std::vector<float> values;
  TRINE_HD float operator()(Index i) const { return values[i]; }
};

struct Model {
  int first;
  float weights[3];
  struct {
    double scale;
    View<const float> values;
  } table;
};

struct LookUp {
  TRINE_HD float operator()(Index i, const Model& model) const { return model.table.values(i); }
};

struct Sample {
  int tag;
  long double value;
};

struct ValueOf {
  TRINE_HD double operator()(const Sample& sample) const { return double(sample.value); }
};

float sum_of_captured(Mode mode, const std::vector<float>& x) {
  return trine::sum(mode, TRINE_LAMBDA((Index i) { return x[i]; }), indices(x.size()));
}

float sum_of_captured(Mode mode, View<const float> x) {
  return trine::sum(mode, TRINE_LAMBDA((Index i) { return x(i); }), indices(x.size()));
}

TEST_MODES("what the GPU cannot read is refused there alone") {
  const std::vector<float> x{1, 2, 3};
  const Model model{0, {}, {1, View<const float>(x.data(), {3})}};
  check_host_only(mode, "std::vector", 6, [&] { return trine::sum(mode, Table{x}, indices(3)); });
  check_host_only(mode, "std::vector", 6, [&] { return sum_of_captured(mode, x); });
  check_host_only(mode, "View", 6, [&] { return trine::sum(mode, LookUp{}, indices(3), model); });
  check_host_only(mode, "View", 6, [&] { return sum_of_captured(mode, model.table.values); });

  const std::vector<long double> wide(1000, 1.5L);
  const std::vector<Sample> samples(4, {0, 1.5L});
  check_host_only(mode, "long double", 1500, [&] { return trine::sum(mode, wide); });
  check_host_only(mode, "long double", 6, [&] { return trine::sum(mode, ValueOf{}, samples); });
}

TEST_GPU("a View of device memory may be held or captured") {
  const trine::Array<float> x(std::vector<float>{1, 2, 3});
  const auto lease = x.device_read(mode);
  const Model model{0, {}, {1, View<const float>(lease.data(), {3})}};
  CHECK(trine::sum(mode, LookUp{}, indices(3), model) == 6);
  CHECK(sum_of_captured(mode, model.table.values) == 6);
}

TEST_CPU_MODES("long double's NaNs and zeros are ordered as a double's") {
  const long double nan = std::numeric_limits<long double>::quiet_NaN();
  const std::vector<long double> x{nan, 0.0L, -0.0L, nan, 3, 3};
  CHECK(std::signbit((trine::min)(mode, x)));
  CHECK((trine::min)(mode, x) == 0);
  CHECK(trine::arg_max(mode, x).index == 4);
}

// The rest needs no GPU.

using trine::detail::holds;

struct Counted {
  Counted(const Counted& other);
  ~Counted();
};

struct Harmless {
  std::shared_ptr<float> device_memory;
  std::pair<int, float> pair;
  Counted handle;
};

struct Named {
  std::array<int, 4> sizes;
  const std::string name;
};

static_assert(holds<trine::detail::Containers, Named>());
static_assert(!holds<trine::detail::Containers, Harmless>());
static_assert(holds<trine::detail::HostNumbers, std::array<std::complex<long double>, 2>>());
static_assert(!holds<trine::detail::HostNumbers, Model>());

struct Idle final : trine::detail::Job {
  Idle() : Job("test") {}
  void run_on_host(trine::detail::Piece& /*piece*/) override {}
};

TEST_CASE("the Views in a struct are found") {
  const float cells[2] = {};
  const std::array<Model, 2> models{{{1, {}, {2, View<const float>(cells, {1})}},
                                     {3, {}, {4, View<const float>(cells + 1, {1})}}}};
  Idle job;
  trine::detail::note_views(job, models);
  REQUIRE(job.view_pointers().size() == 2);
  CHECK(job.view_pointers()[0] == cells);
  CHECK(job.view_pointers()[1] == cells + 1);
}

}  // namespace
