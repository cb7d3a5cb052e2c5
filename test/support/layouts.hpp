// Random views of a pool of cells, each beside the positions in the pool that it must reach.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <tuple>
#include <vector>

#include "support/random.hpp"
#include "support/routines.hpp"

namespace support {

using machine::Cell;
using trine::Index;

template <int Rank>
using Extents = std::array<Index, Rank>;

template <int Rank>
using StridedCells = trine::detail::Part<Cell, Rank, true>;

template <std::size_t Rank>
Index volume(const std::array<Index, Rank>& extents) {
  return std::accumulate(extents.begin(), extents.end(), Index{1}, std::multiplies{});
}

template <std::size_t Rank>
std::array<Index, Rank> coordinates(Index position, const std::array<Index, Rank>& extents) {
  std::array<Index, Rank> at{};
  for (std::size_t axis = Rank; axis-- > 0; position /= extents[axis])
    at[axis] = position % extents[axis];
  return at;
}

template <std::size_t Rank>
trine::detail::PerAxis<Rank> braces(const std::array<Index, Rank>& values) {
  return std::make_from_tuple<trine::detail::PerAxis<Rank>>(values);
}

// Cells in an Array or a vector, and what they should hold.
class Pool {
 public:
  Pool(Index size, Random& random) : model(random_vector(size, Cell{0}, ~Cell{0}, random.bits())) {
    if (random.between(0, 1) == 0) {
      array_ = trine::Array<Cell>(model);
    } else {
      user_ = model;
    }
  }

  [[nodiscard]] auto first(Index count) {
    return user_.empty() ? trine::slice(array_, 0, count) : trine::slice(user_, 0, count);
  }
  [[nodiscard]] bool agrees() const {
    return (user_.empty() ? array_.to_vector() : user_) == model;
  }

  std::vector<Cell> model;

 private:
  trine::Array<Cell> array_;
  std::vector<Cell> user_;
};

// A slice of a stepped and permuted box of a pool. The pool needs `most_growth` cells for each.
template <int Rank>
class RandomView {
 public:
  static constexpr Index most_growth = 128;

  RandomView(Pool& pool, const Extents<Rank>& given, Random& random) : extents(given), pool_(pool) {
    std::iota(order_.begin(), order_.end(), 0);
    for (int axis = random.between(0, 1) * (Rank - 1); axis > 0; --axis)
      std::swap(order_[axis], order_[random.between(0, axis)]);
    steps_.fill(1);
    parent = extents;
    for (int change = random.between(0, 2); change > 0; --change) {
      constexpr Index choices[] = {-2, -1, 2, 3};
      steps_[random.between(0, Rank - 1)] = choices[random.between(0, 3)];
    }
    for (int change = random.between(0, 2); change > 0; --change) {
      const int axis = random.between(0, Rank - 1);
      origin[axis] = random.between(0, 2);
      parent[axis] = extents[axis] + 2;
    }
    for (int axis = 0; axis < Rank; ++axis)
      stored_[order_[axis]] = parent[axis] * std::abs(steps_[axis]);
    const auto all = std::apply(
        [&](auto... each) { return trine::shaped(pool.first(volume(stored_)), each...); }, stored_);
    data = trine::slice(trine::stepped(trine::permuted(all, braces(order_)), braces(steps_)),
                        braces(origin), braces(extents));
  }

  // The model's cell at an index of the slice's parent.
  [[nodiscard]] Cell& in_parent(const Extents<Rank>& at) const {
    Extents<Rank> index{};
    for (int axis = 0; axis < Rank; ++axis) {
      const Index start = steps_[axis] < 0 ? stored_[order_[axis]] - 1 : 0;
      index[order_[axis]] = start + at[axis] * steps_[axis];
    }
    Index position = 0;
    for (int axis = 0; axis < Rank; ++axis) position = position * stored_[axis] + index[axis];
    return pool_.model[static_cast<std::size_t>(position)];
  }

  [[nodiscard]] Cell& operator[](Index position) const {
    Extents<Rank> at = coordinates(position, extents);
    for (int axis = 0; axis < Rank; ++axis) at[axis] += origin[axis];
    return in_parent(at);
  }

  [[nodiscard]] std::vector<Cell> dense() const {
    std::vector<Cell> values(static_cast<std::size_t>(volume(extents)));
    for (Index i = 0; i < volume(extents); ++i) values[i] = (*this)[i];
    return values;
  }

  void expect(const std::vector<Cell>& values) const {
    for (Index i = 0; i < volume(extents); ++i) (*this)[i] = values[i];
  }

  StridedCells<Rank> data;
  Extents<Rank> extents;
  Extents<Rank> origin{};
  Extents<Rank> parent{};

 private:
  Pool& pool_;
  Extents<Rank> order_{};
  Extents<Rank> steps_{};
  Extents<Rank> stored_{};
};

}  // namespace support
