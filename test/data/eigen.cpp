// Eigen's fixed-size types as elements. Its own vector code would add in another order on each
// side.
#define EIGEN_DONT_VECTORIZE
#include <Eigen/Core>
#include <vector>

#include "support/modes.hpp"

using Eigen::Matrix4f;
using Eigen::Vector4f;

template <>
inline constexpr bool trine::enable_bytewise_copy<Vector4f> = true;
template <>
inline constexpr bool trine::enable_bytewise_copy<Matrix4f> = true;

namespace {

struct Project {
  TRINE_HD Vector4f operator()(const Matrix4f& matrix, const Vector4f& x) const {
    return matrix * x / x.dot(x);
  }
};

struct AddVectors {
  TRINE_HD Vector4f operator()(const Vector4f& a, const Vector4f& b) const { return a + b; }
};

float sum_of_four(const std::array<float, 4>& x) { return (x[0] + x[1]) + (x[2] + x[3]); }

}  // namespace

TEST_MODES("Eigen's fixed-size types are elements and plain values") {
  constexpr trine::Index count = 1024;
  const auto numbers = support::random_vector(4 * count + 16, -1.0F, 1.0F);
  const Matrix4f matrix(&numbers[4 * count]);
  std::vector<Vector4f> x;
  std::vector<Vector4f> expected;
  for (trine::Index i = 0; i < count; ++i) {
    const Vector4f& v = x.emplace_back(&numbers[4 * i]);
    const float square = sum_of_four({v[0] * v[0], v[1] * v[1], v[2] * v[2], v[3] * v[3]});
    Vector4f& result = expected.emplace_back(Vector4f::Zero());
    for (int k = 0; k < 4; ++k) {
      const auto row = matrix.row(k);
      result[k] =
          sum_of_four({row[0] * v[0], row[1] * v[1], row[2] * v[2], row[3] * v[3]}) / square;
    }
  }
  trine::Array<Vector4f> y(count);
  trine::transform(mode, Project{}, matrix, x, trine::out(y));
  CHECK(y.to_vector() == expected);

  for (std::size_t left = count / 2; left > 0; left /= 2) {
    for (std::size_t i = 0; i < left; ++i) expected[i] = expected[2 * i] + expected[2 * i + 1];
  }
  const Vector4f zero = Vector4f::Zero();
  CHECK((trine::reduce(mode, AddVectors{}, zero, y) == expected[0]));
}
