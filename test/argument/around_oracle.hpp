// A routine that depends on every element of its window, and what it must give.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <trine/trine.hpp>

namespace stencils {

using trine::Index;
using Cell = std::uint32_t;
using Cells = std::vector<Cell>;
using Triple = std::array<Index, 3>;

enum class Rule { Clamp, Wrap, Mirror, Constant };
inline constexpr Rule rules[] = {Rule::Clamp, Rule::Wrap, Rule::Mirror, Rule::Constant};
inline constexpr Cell outside = 77;

struct Digest {
  template <int Rank>
  TRINE_HD Cell operator()(const trine::Window<Cell, Rank>& u) const {
    Cell digest = 0;
    for (Index i = -u.radius(0); i <= u.radius(0); ++i) {
      if constexpr (Rank == 1) {
        digest = digest * 31 + u(i);
      } else {
        for (Index j = -u.radius(1); j <= u.radius(1); ++j) {
          if constexpr (Rank == 2) {
            digest = digest * 31 + u(i, j);
          } else {
            for (Index k = -u.radius(2); k <= u.radius(2); ++k) digest = digest * 31 + u(i, j, k);
          }
        }
      }
    }
    return digest;
  }
};

// Axes beyond the rank have extent 1 and radius 0.
struct Problem {
  Triple parent;
  Triple radius;
  Rule rule;
  Triple first{0, 0, 0};
  Triple count = parent;
};

inline Index volume(const Triple& extents) { return extents[0] * extents[1] * extents[2]; }

// Walks to an index one step at a time. -1 stands for the constant.
inline Index walk(Rule rule, Index from, Index offset, Index extent) {
  Index direction = offset < 0 ? -1 : 1;
  for (Index steps = offset * direction; steps > 0; --steps) {
    if (from + direction >= 0 && from + direction < extent) {
      from += direction;
    } else if (rule == Rule::Constant) {
      return -1;
    } else if (rule == Rule::Wrap) {
      from = extent - 1 - from;
    } else if (rule == Rule::Mirror && extent > 1) {
      direction = -direction;
      from += direction;
    }
  }
  return from;
}

inline Cell digest_at(const Problem& problem, const Cells& x, const Triple& centre) {
  const auto& [parent, radius, rule, first, count] = problem;
  Cell digest = 0;
  for (Index i = -radius[0]; i <= radius[0]; ++i) {
    const Index a = walk(rule, centre[0], i, parent[0]);
    for (Index j = -radius[1]; j <= radius[1]; ++j) {
      const Index b = walk(rule, centre[1], j, parent[1]);
      for (Index k = -radius[2]; k <= radius[2]; ++k) {
        const Index c = walk(rule, centre[2], k, parent[2]);
        const bool is_outside = a < 0 || b < 0 || c < 0;
        digest = digest * 31 + (is_outside ? outside : x[(a * parent[1] + b) * parent[2] + c]);
      }
    }
  }
  return digest;
}

inline Cells expected_digests(const Problem& problem, const Cells& x) {
  const auto& [parent, radius, rule, first, count] = problem;
  Cells result;
  for (Index n = 0; n < volume(count); ++n) {
    result.push_back(digest_at(problem, x,
                               {first[0] + n / count[2] / count[1],
                                first[1] + n / count[2] % count[1], first[2] + n % count[2]}));
  }
  return result;
}

template <int Rank, class X>
auto with_shape(X& x, const Triple& extents) {
  if constexpr (Rank == 1) {
    return trine::shaped(x, extents[0]);
  } else if constexpr (Rank == 2) {
    return trine::shaped(x, extents[0], extents[1]);
  } else {
    return trine::shaped(x, extents[0], extents[1], extents[2]);
  }
}

// The problem's window on flat data.
template <int Rank, class X>
auto window_on(X& x, const Problem& problem) {
  const auto all = with_shape<Rank>(x, problem.parent);
  const auto with_edge = [&all](const Problem& p, auto edge) {
    if constexpr (Rank == 1) {
      return trine::around(trine::slice(all, p.first[0], p.count[0]), p.radius[0], edge);
    } else if constexpr (Rank == 2) {
      return trine::around(trine::slice(all, {p.first[0], p.first[1]}, {p.count[0], p.count[1]}),
                           {p.radius[0], p.radius[1]}, edge);
    } else {
      return trine::around(trine::slice(all, {p.first[0], p.first[1], p.first[2]},
                                        {p.count[0], p.count[1], p.count[2]}),
                           {p.radius[0], p.radius[1], p.radius[2]}, edge);
    }
  };
  if (problem.rule == Rule::Clamp) return with_edge(problem, trine::Edge::Clamp);
  if (problem.rule == Rule::Wrap) return with_edge(problem, trine::Edge::Wrap);
  if (problem.rule == Rule::Mirror) return with_edge(problem, trine::Edge::Mirror);
  return with_edge(problem, trine::Edge::constant(outside));
}

}  // namespace stencils
