// An argument kind for verbs' own use: the two keys on either side of a boundary between elements.
#pragma once

#include <type_traits>

#include <trine/argument/argument.hpp>
#include <trine/math/number.hpp>

namespace trine::detail {

enum class Side { Before, After };

// Gives the later key, the earlier key, and whether the boundary is an end of the data. At an end
// both keys are the element's own.
template <class Key, Side side>
struct BoundaryCursor : CursorBase {
  static constexpr AccessPattern pattern{.streams = 2};
  static constexpr int arity = 3;

  struct Item {
    Key later;
    Key earlier;
    bool is_end;
  };

  const Key* keys;
  Index end;  // the element whose boundary is an end

  void narrow(Range* interior) const {
    Range& range = interior[0];
    range = side == Side::Before ? Range{1, range.last} : Range{0, end};
  }

  [[nodiscard]] TRINE_HD TRINE_INLINE Item load(const AnyPosition auto& position) const {
    const Key* own = keys + position.at[0];
    const bool is_end = !position.interior && position.at[0] == end;
    const Index step = is_end ? 0 : 1;
    if constexpr (side == Side::Before) return {*own, own[-step], is_end};
    if constexpr (side == Side::After) return {own[step], *own, is_end};
  }

  template <int K>
  TRINE_HD TRINE_INLINE const auto& give(Item& item) const {
    if constexpr (K == 2) {
      return item.is_end;
    } else {
      return K == 0 ? item.later : item.earlier;
    }
  }
};

// The boundary on one side of each element of one-dimensional data.
template <class Key, Side side>
struct Boundaries : ArgumentBase {
  using Element = Key;
  static constexpr int rank = 1;
  static constexpr int access_count = 1;

  Region region;

  void declare(Declaration& declaration) const {
    declaration.shape(region);
    declaration.access(region, Intent::Read, Reach::Mapped).rows_for = rows_for;
  }

  BoundaryCursor<Key, side> bind(Binder& binder) const {
    return {{}, binder.next().data<Key>(), side == Side::Before ? 0 : region.size() - 1};
  }

  static Range rows_for(const Access& access, const Access* /*guide*/, Range piece) {
    const Index start = access.region.rows().first;
    return {start + piece.first - (side == Side::Before ? 1 : 0),
            start + piece.last + (side == Side::After ? 1 : 0)};
  }
};

// The routine for Boundaries that tells whether one separates two groups of equal keys.
struct IsBoundary {
  template <class Key>
  TRINE_HD TRINE_INLINE bool operator()(const Key& later, const Key& earlier, bool is_end) const {
    return is_end || !(detail::computed(earlier) == detail::computed(later));
  }
};

}  // namespace trine::detail
