#pragma once

#include <concepts>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/view.hpp>

namespace trine {
namespace detail {

inline constexpr int max_block_rank = 3;

// The positions of a call that belong to one block.
struct BlockBounds {
  Index origin[max_block_rank] = {};
  int extents[max_block_rank] = {1, 1,
                                 1};  // fewer than the block has threads at the call's far edges

  [[nodiscard]] TRINE_HD constexpr int size() const { return extents[0] * extents[1] * extents[2]; }

  // Whether the position is the block's. Under TRINE_CHECKED it is reported if not, and otherwise
  // it is taken on trust.
  template <int Rank>
  [[nodiscard]] TRINE_HD TRINE_INLINE bool admits([[maybe_unused]] const DebugGuard& guard,
                                                  [[maybe_unused]] const Index* at) const {
    if constexpr (checked_build) {
      for (int axis = 0; axis < Rank; ++axis) {
        if (at[axis] >= origin[axis] && at[axis] < origin[axis] + extents[axis]) continue;
        guard.report(FaultKind::Block, at[axis], origin[axis]);
        return false;
      }
    }
    return true;
  }
};

}  // namespace detail

// What a block routine receives for x, out(x) and inout(x). It is indexed by the coordinates of
// the call, and only the block's own elements may be touched.
template <class T, int Rank = 1>
class BlockView {
 public:
  using value_type = std::remove_const_t<T>;

  TRINE_HD constexpr BlockView(const View<T, Rank>& all, const detail::BlockBounds& bounds,
                               detail::DebugGuard guard)
      : all_(all), bounds_(bounds), guard_(guard) {}

  template <std::integral... Indices>
    requires(sizeof...(Indices) == Rank)
  TRINE_HD TRINE_INLINE T& operator()(Indices... indices) const {
    const Index at[] = {static_cast<Index>(indices)...};
    if (!bounds_.admits<Rank>(guard_, at)) return detail::stray<T>();
    return all_(indices...);
  }

  template <std::integral Position>
    requires(Rank == 1)
  TRINE_HD TRINE_INLINE T& operator[](Position position) const {
    return (*this)(position);
  }

  // Of the whole call.
  [[nodiscard]] TRINE_HD constexpr Index extent(int axis) const { return all_.extent(axis); }

 private:
  View<T, Rank> all_;
  detail::BlockBounds bounds_;
  detail::DebugGuard guard_;
};

}  // namespace trine
