// The form that a cursor takes under in_lanes, where it serves several elements at once.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <trine/argument/elements.hpp>
#include <trine/argument/indices.hpp>
#include <trine/argument/pack.hpp>
#include <trine/argument/position.hpp>
#include <trine/core/uninitialised.hpp>
#include <trine/lanes/operators.hpp>

namespace trine::detail {

// The elements in the lanes: `count` neighbours in row-major order, the last of which also fills
// the spare lanes.
template <int Rank>
struct LaneGroup {
  static constexpr int rank = Rank;

  Position<Rank> first;  // `interior` if the group is straight, and no window in it reaches an edge
  int count;
  bool straight;         // whether they fill the lanes, and lie on one line
  const Index* extents;  // of the call

  // Calls visit(position, lane, count) for those on each line.
  template <class Visit>
  void for_each_line(const Visit& visit) const {
    Position<Rank> position = first;
    for (int lane = 0; lane < count;) {
      const Index room = extents[rank - 1] - position.at[rank - 1];
      const int size = static_cast<int>(lesser<Index>(count - lane, room));
      visit(position, lane, size);
      lane += size;
      position.at[rank - 1] += size;
      for (int axis = rank - 1; axis > 0 && position.at[axis] == extents[axis]; --axis) {
        position.at[axis] = 0;
        ++position.at[axis - 1];
      }
    }
  }

  // Calls visit(position, lane) for each.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_line([&](Position<Rank> position, int lane, int size) {
      for (int k = 0; k < size; ++k, ++position.at[Rank - 1]) visit(position, lane + k);
    });
  }

  template <class T, int N>
  void fill_spare_lanes(T (&values)[N]) const {
    for (int lane = count; lane < N; ++lane) values[lane] = values[count - 1];
  }
};

// The slow ways, for a group that is not straight. They take copies, so that the loop's own values
// can stay in registers.

template <int K, int Rank, class C, class T, int N>
TRINE_NOINLINE void load_one_by_one(const C cursor, const LaneGroup<Rank> group, T (&values)[N]) {
  group.for_each([&](const Position<Rank>& position, int lane) {
    typename C::Item item = cursor.load(position);
    values[lane] = cursor.template give<K>(item);
  });
  group.fill_spare_lanes(values);
}

template <int Rank, class C, class T>
TRINE_NOINLINE void store_one_by_one(const C cursor, const LaneGroup<Rank> group, const T* values) {
  group.for_each(
      [&](const Position<Rank>& position, int lane) { *cursor.address(position) = values[lane]; });
}

// Value K of the cursor, for each lane.
template <class T, int N, int K, int Rank, class C>
TRINE_INLINE auto load_lanes_slowly(const C& cursor, const LaneGroup<Rank>& group) {
  Uninitialised<T, N> room;
  detail::load_one_by_one<K, Rank>(cursor, group, room.values);
  return lanes::load<N>(room.values);
}

template <int N, int... Lane>
TRINE_INLINE auto consecutive(Index first, std::integer_sequence<int, Lane...> /*each*/) {
  static constexpr Index steps[] = {Lane...};
  return first + lanes::load<N>(steps);
}

template <class T, int N>
concept LaneElement = std::is_default_constructible_v<T> && lanes::HasLanes<lanes::Widened<T, N>>;

// A specialisation has an Item, load(cursor, group) and give<K>(cursor, item), and store(cursor,
// group, item) if it writes. `Rank` is the call's.
template <class C, int N, int Rank>
struct LaneForm {};

template <class C, int N, int Rank>
concept HasLaneForm = requires { typename LaneForm<C, N, Rank>::Item; };

template <UniformCursor C, int N, int Rank>
struct LaneForm<C, N, Rank> {
  using Item = typename C::Item;

  TRINE_INLINE static Item load(const C& cursor, const LaneGroup<Rank>& group) {
    return cursor.load(group.first);
  }

  template <int K>
  TRINE_INLINE static decltype(auto) give(const C& cursor, Item& item) {
    return cursor.template give<K>(item);
  }
};

template <class T, int OwnRank, Intent intent, bool Strided, int N, int Rank>
  requires LaneElement<T, N>
struct LaneForm<ElementCursor<T, OwnRank, intent, Strided>, N, Rank> {
  using C = ElementCursor<T, OwnRank, intent, Strided>;
  using Item = lanes::Widened<T, N>;

  TRINE_INLINE static Item load(const C& cursor, const LaneGroup<Rank>& group) {
    if constexpr (intent == Intent::Write) {
      if (!checked_build && !cursor.prefilled) return Item{};
    } else if (group.straight) [[likely]] {
      const T* first = cursor.address(group.first);
      if (cursor.line_stride() == bytes_of<T>) return lanes::load<N>(first);
      Uninitialised<T, N> room;
      for (int k = 0; k < N; ++k)
        room.values[k] = *detail::shifted(first, k * cursor.line_stride());
      return lanes::load<N>(room.values);
    }
    return detail::load_lanes_slowly<T, N, 0, Rank>(cursor, group);
  }

  template <int K>
  TRINE_INLINE static ElementFor<Item, intent>& give(const C& /*cursor*/, Item& item) {
    return item;
  }

  TRINE_INLINE static void store(const C& cursor, const LaneGroup<Rank>& group, const Item& item)
    requires(intent != Intent::Read)
  {
    Buffered<T, N> spread;
    const bool is_run = group.straight && cursor.line_stride() == bytes_of<T>;
    lanes::store(item, is_run ? cursor.address(group.first) : spread.room.values);
    if (!group.straight) [[unlikely]] {
      detail::store_one_by_one<Rank>(cursor, group, spread.room.values);
    } else if (!is_run) {
      spread.copy_to(cursor.address(group.first), N, cursor.line_stride());
    }
  }
};

// For a cursor that gives indices, the last of which counts along a line.
template <class C, int N, int Rank>
struct IndexLanes {
  using Item = std::array<Lanes<Index, N>, C::arity>;

  TRINE_INLINE static Item load(const C& cursor, const LaneGroup<Rank>& group) {
    return load(cursor, group, lanes::Sequence<C::arity>{});
  }

  template <int K>
  TRINE_INLINE static const Lanes<Index, N>& give(const C& /*cursor*/, Item& item) {
    return item[K];
  }

 private:
  template <int... K>
  TRINE_INLINE static Item load(const C& cursor, const LaneGroup<Rank>& group,
                                std::integer_sequence<int, K...> /*each*/) {
    if (!group.straight) [[unlikely]]
      return {detail::load_lanes_slowly<Index, N, K, Rank>(cursor, group)...};
    typename C::Item first = cursor.load(group.first);
    return {(K + 1 < C::arity ? Lanes<Index, N>(cursor.template give<K>(first))
                              : detail::consecutive<N>(cursor.template give<K>(first),
                                                       lanes::Sequence<N>{}))...};
  }
};

template <int OwnRank, int N, int Rank>
struct LaneForm<IndicesCursor<OwnRank>, N, Rank> : IndexLanes<IndicesCursor<OwnRank>, N, Rank> {};

template <int OwnRank, int N, int Rank>
struct LaneForm<RowMajorCursor<OwnRank>, N, Rank> : IndexLanes<RowMajorCursor<OwnRank>, N, Rank> {};

template <class Pack, int N, int Rank>
struct LanePack {
  static constexpr bool exists = false;
};

// The cursors of a call together.
template <std::size_t... Nth, class... Cursors, int N, int Rank>
  requires(... && HasLaneForm<Cursors, N, Rank>)
struct LanePack<CursorPackOf<std::index_sequence<Nth...>, Cursors...>, N, Rank> {
  static constexpr bool exists = true;
  using Pack = CursorPack<Cursors...>;
  using Item = Tuple<typename LaneForm<Cursors, N, Rank>::Item...>;

  TRINE_INLINE static Item load(const Pack& pack, const LaneGroup<Rank>& group) {
    return {{LaneForm<Cursors, N, Rank>::load(detail::member<Nth>(pack.cursors), group)}...};
  }

  template <class F, int... K>
  TRINE_INLINE static auto apply(const Pack& pack, const F& function, Item& item,
                                 std::integer_sequence<int, K...> /*values*/) {
    return detail::call_with(function, give<K>(pack, item)...);
  }

  TRINE_INLINE static void store(const Pack& pack, const LaneGroup<Rank>& group, const Item& item) {
    (store_one(detail::member<Nth>(pack.cursors), group, detail::member<Nth>(item)), ...);
  }

  template <int K>
  TRINE_INLINE static decltype(auto) give(const Pack& pack, Item& item) {
    constexpr auto source = Pack::source_of(K);
    const auto& cursor = detail::member<source.cursor>(pack.cursors);
    using Form = LaneForm<std::remove_cvref_t<decltype(cursor)>, N, Rank>;
    return Form::template give<source.value>(cursor, detail::member<source.cursor>(item));
  }

 private:
  template <class C, class OwnItem>
  TRINE_INLINE static void store_one(const C& cursor, const LaneGroup<Rank>& group,
                                     const OwnItem& item) {
    if constexpr (OutputCursor<C>) LaneForm<C, N, Rank>::store(cursor, group, item);
  }
};

}  // namespace trine::detail
