// The launch primitive behind for_each_block: one call of the routine for each block.
#pragma once

#include <memory>
#include <new>
#include <type_traits>

#include <trine/argument/per_block.hpp>
#include <trine/core/config.hpp>
#include <trine/launch/block_grid.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/jobs/thread_block.hpp>

namespace trine::detail {

template <class Routine>
using ThreadsOf = BlockShape<Routine::block.rank, static_cast<int>(Routine::block.extents[0]),
                             static_cast<int>(Routine::block.extents[1]),
                             static_cast<int>(Routine::block.extents[2])>;

struct NothingShared {};

template <class Routine>
struct SharedBy {
  using Type = NothingShared;
};

template <class Routine>
  requires requires { typename Routine::Shared; }
struct SharedBy<Routine> {
  using Type = typename Routine::Shared;
};

// The routine with its first parameters given.
template <class Routine, class Threads, class Shared>
struct InBlock {
  const Routine& routine;
  ThreadBlock<Threads>& block;
  Shared& shared;

  template <class... Values>
  TRINE_HD TRINE_INLINE void operator()(Values&... values) const {
    if constexpr (std::is_same_v<Shared, NothingShared>) {
      routine(block, values...);
    } else {
      routine(block, shared, values...);
    }
  }
};

// Fills an element of each `out` with poison, which is what loading and storing it does.
template <Cursor C>
TRINE_HD void poison_output(const C& /*cursor*/, const Position<max_block_rank>& /*position*/) {}

template <Cursor C, int Rank>
TRINE_HD void poison_output(const PerBlockCursor<C, Rank>& block,
                            const Position<max_block_rank>& position) {
  if constexpr (StoringCursor<C>) {
    block.cursor.store(position, block.cursor.load(position));
  } else {
    (void)block.cursor.load(position);
  }
}

template <class S, class Pack>
TRINE_HD void poison_output(const BundleCursor<S, Pack>& bundle,
                            const Position<max_block_rank>& position);

template <std::size_t... Nth, class... Cursors>
TRINE_HD void poison_output(const CursorPackOf<std::index_sequence<Nth...>, Cursors...>& group,
                            [[maybe_unused]] const Position<max_block_rank>& position) {
  (detail::poison_output(detail::member<Nth>(group.cursors), position), ...);
}

template <class S, class Pack>
TRINE_HD void poison_output(const BundleCursor<S, Pack>& bundle,
                            const Position<max_block_rank>& position) {
  detail::poison_output(static_cast<const Pack&>(bundle), position);
}

// `Callable` is the routine as on_host or on_device gives it.
template <class Routine, class Callable, class Cursors>
struct BlockBody {
  using Threads = ThreadsOf<Routine>;
  using Shared = typename SharedBy<Routine>::Type;

  Callable routine;
  Cursors cursors;
  BlockGrid<Threads> grid;
  DebugGuard guard;

  TRINE_HD TRINE_INLINE void operator()(BlockPosition position, Shared& shared) const {
    ThreadBlock<Threads> block(position.bounds(), guard);
    if constexpr (checked_build) {
      block.once([&] { detail::poison(shared); });
      block.each([&](auto... at) {
        Position<max_block_rank> element{{at...}};
        for (int axis = 0; axis < Threads::rank; ++axis) element.at[axis] += block.origin(axis);
        detail::poison_output(cursors, element);
      });
    }
    if constexpr (!std::is_trivially_default_constructible_v<Shared>) {
      block.once([&] { ::new (std::addressof(shared)) Shared; });
    }
    // The routine is compiled twice, so that an inner block has no edge checks in its loops.
    if (!EdgeCursor<Cursors> || position.interior) {
      run<true>(position, block, shared);
    } else if constexpr (EdgeCursor<Cursors>) {
      run<false>(position, block, shared);
    }
  }

  template <bool Interior>
  TRINE_HD TRINE_INLINE void run(BlockPosition position, ThreadBlock<Threads>& block,
                                 Shared& shared) const {
    position.interior = Interior;
    typename Cursors::Item item = cursors.load(position);
    cursors.apply(InBlock<Callable, Threads, Shared>{routine, block, shared}, item);
  }
};

inline namespace TRINE_COMPILER_NAMESPACE {

template <class Routine, Argument... Arguments>
class BlockJob final : public Call<Arguments...> {
  using Cursors = typename Call<Arguments...>::Cursors;

 public:
  BlockJob(const Routine& routine, const Arguments&... arguments)
      : Call<Arguments...>({"for_each_block", routine_name<Routine>}, arguments...),
        routine_(routine) {
    this->identity = &tag_;
    this->row_multiple = ThreadsOf<Routine>::extent(0);
    this->template offer_to_gpu<obstacle>(routine);
  }

  void run_on_host(Piece& piece) override {
    detail::cpu_for_each_block(block_body(detail::on_host(routine_), piece), piece.threads);
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent)
      detail::cuda_for_each_block(piece, block_body(detail::on_device(routine_), piece));
  }

 private:
  static constexpr Obstacle obstacle =
      BlockJob::Call::template obstacle_for<typename SharedBy<Routine>::Type, Routine>();

  template <class Callable>
  [[nodiscard]] BlockBody<Routine, Callable, Cursors> block_body(const Callable& callable,
                                                                 const Piece& piece) const {
    BlockBody<Routine, Callable, Cursors> result{
        callable, this->bind(piece), {this->shape, piece.rows}, Guard{piece.fault, "the block"}};
    if constexpr (EdgeCursor<Cursors>) result.cursors.narrow(result.grid.interior.axes);
    return result;
  }

  static inline char tag_;
  const Routine& routine_;
};

template <class Routine, Argument... Arguments>
void run_blocks(Where where, const Routine& routine, const Arguments&... arguments) {
  BlockJob<Routine, Arguments...> job(routine, arguments...);
  detail::submit(where, job, detail::run_blocks<Routine, Arguments...>, routine, arguments...);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
