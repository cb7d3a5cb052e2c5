#pragma once

#include <bitset>
#include <map>
#include <span>
#include <vector>

#include "device/graph.hpp"
#include "recording/script.hpp"

namespace trine::detail {

// Orders two steps only if one writes bytes that the other reaches.
class EdgeFinder {
 public:
  // A barrier follows all earlier steps, and all later ones follow it.
  void add_step(std::span<const Touch> touches, bool is_barrier);

  [[nodiscard]] const Edges& edges() const { return edges_; }

 private:
  struct Use {
    Range bytes;
    std::size_t step;
  };

  struct Uses {
    std::vector<Use> reads;
    std::vector<Use> writes;
  };

  // Bit k of a step is set if it follows, by any path, the step k + 1 before it.
  using Ancestors = std::bitset<256>;

  void follow(Uses& uses, Range bytes, bool writes, std::vector<std::size_t>& earlier);
  void add_without_implied_edges(std::vector<std::size_t> earlier);

  std::map<const Storage*, Uses> uses_;
  Uses barriers_;  // of an imaginary byte that a barrier writes, and any other step reads
  std::vector<Ancestors> ancestors_;
  Edges edges_;
};

}  // namespace trine::detail
