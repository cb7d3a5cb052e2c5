#include "checks/shared_bytes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <numeric>
#include <span>

namespace trine::detail {
namespace {

// About a tenth of a second.
constexpr Index most_steps = Index{1} << 22;

// A sum of terms, each a stride times any count from 0 to `most`.
class BoundedSum {
 public:
  void add(Index stride, Index most) {
    if (stride == 0 || most == 0) return;
    Term* same = std::ranges::find(terms_.data(), terms_.data() + count_, stride, &Term::stride);
    if (same == terms_.data() + count_) terms_[count_++] = {stride, 0};
    same->most += most;
  }

  // Whether it can be from `low` to `high`.
  Sharing reaches(Index low, Index high) {
    std::ranges::sort(std::span(terms_).first(count_), std::greater{}, &Term::stride);
    for (std::size_t k = count_; k-- > 0;) {
      terms_[k].reach = terms_[k + 1].reach + terms_[k].stride * terms_[k].most;
      terms_[k].divisor = std::gcd(terms_[k + 1].divisor, terms_[k].stride);
    }
    const bool found = search(0, low, high);
    return steps_ > most_steps ? Sharing::Unknown : (found ? Sharing::Yes : Sharing::No);
  }

 private:
  struct Term {
    Index stride = 0;
    Index most = 0;
    // Of this term and all after it.
    Index reach = 0;
    Index divisor = 0;
  };

  bool search(std::size_t k, Index low, Index high) {
    const Term& term = terms_[k];
    if (high < 0 || low > term.reach) return false;
    if (low <= 0 || ++steps_ > most_steps) return true;
    if (high / term.divisor * term.divisor < low) return false;
    const Index least = divide_up(std::max(low - terms_[k + 1].reach, Index{0}), term.stride);
    for (Index count = std::min(term.most, high / term.stride); count >= least; --count) {
      if (search(k + 1, low - count * term.stride, high - count * term.stride)) return true;
    }
    return false;
  }

  std::array<Term, 2 * max_rank + 1> terms_;
  std::size_t count_ = 0;
  Index steps_ = 0;
};

}  // namespace

// One element is counted up from the lowest of `a`, and the other down from the highest of `b`.
Sharing shared_bytes(const Layout& a, const Layout& b) {
  if (intersection(a.hull(), b.hull()).empty()) return Sharing::No;
  BoundedSum sum;
  for (const Layout* layout : {&a, &b}) {
    for (const Axis& axis : std::span(layout->axes).first(layout->rank))
      sum.add(std::abs(axis.stride), axis.extent - 1);
  }
  const Index distance = b.hull().last - 1 - a.hull().first;
  return sum.reaches(distance - (a.element_bytes - 1) - (b.element_bytes - 1), distance);
}

// Two elements first differ on some axis. On each later one they may differ either way.
Sharing shared_bytes(const Layout& layout) {
  if (layout.size() == 0) return Sharing::No;
  Layout sorted = layout;
  const std::span axes = std::span(sorted.axes).first(sorted.rank);
  for (Axis& axis : axes) axis.stride = std::abs(axis.stride);
  std::ranges::sort(axes, std::greater{}, &Axis::stride);
  for (auto first = axes.begin(); first != axes.end(); ++first) {
    if (first->extent == 1) continue;
    BoundedSum sum;
    sum.add(first->stride, first->extent - 2);
    Index target = -first->stride;
    for (auto later = first + 1; later != axes.end(); ++later) {
      sum.add(later->stride, 2 * (later->extent - 1));
      target += later->stride * (later->extent - 1);
    }
    const Index slack = layout.element_bytes - 1;
    if (const Sharing found = sum.reaches(target - slack, target + slack); found != Sharing::No)
      return found;
  }
  return Sharing::No;
}

}  // namespace trine::detail
