// The ends of the verbs for a Partition: each runs the ordinary job on this rank's rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>

#include <trine/algorithm/histogram.hpp>
#include <trine/argument/around.hpp>
#include <trine/argument/bundle.hpp>
#include <trine/argument/indices.hpp>
#include <trine/argument/position.hpp>
#include <trine/launch/jobs/loop.hpp>
#include <trine/launch/jobs/reduce.hpp>
#include <trine/launch/jobs/scan.hpp>
#include <trine/mpi/collective.hpp>

namespace trine::detail {

// Checks the call, gives its arguments their global positions and their halos, and uses them.
template <class Use, Argument... Arguments>
void with_own_rows(Collective& call, const char* verb, const Use& use, Arguments... arguments) {
  constexpr int access_count = ArgumentPack<Arguments...>::access_count;
  const mpi::Partition& partition = call.partition();
  HaloRequest windows[access_count / Stencil::access_count + 1];
  std::size_t window_count = 0;
  const auto adopt = [&]<class A>(A& argument) {
    if constexpr (std::is_same_v<A, Indices<A::rank>>) {
      argument.first_row = partition.first();
      Index& rows = argument.shape.extents[0];
      if (rows == partition.total()) rows = partition.count();
    } else if constexpr (is_around<A>) {
      HaloRequest& window = windows[window_count++];
      window.stencil = std::addressof(argument.stencil);
      argument.stencil.halo = &window.halo;
    }
  };
  (detail::visit_leaves(arguments, adopt), ...);

  Access accesses[access_count + 1];
  Shape shape;
  Declaration declaration(verb, accesses, shape);
  (declaration.argument(arguments), ...);
  call.admit(shape, {accesses, std::size_t{access_count}});

  const auto shift = [&]<class A>(A& argument) {
    if constexpr (std::is_same_v<A, RowMajorPosition<ArgumentPack<Arguments...>::rank>>) {
      argument.first += call.first_position();
    }
  };
  (shift(arguments), ...);
  call.prepare({windows, window_count});
  use(arguments...);
}

// Stands for into(s) in a rank's own job, whose result is not yet the call's.
struct NoOutcome : ArgumentBase {
  void declare(Declaration& /*declaration*/) const {}
  static OutcomeCursor<void> bind(Binder& /*binder*/) { return {}; }
};

template <Argument A>
decltype(auto) without_outcome(const A& argument) {
  if constexpr (is_outcome<A>) {
    return NoOutcome{};
  } else {
    return argument;
  }
}

inline namespace TRINE_COMPILER_NAMESPACE {

// The unfinished subtrees of this rank's rows, merged with those of other ranks by `merge`.
template <class T, class Op, class HostOp, class Routine, Argument... Arguments>
Forest merged_subtrees(Collective& call,
                       Forest (Collective::*merge)(const Forest&, const Combiner&),
                       const Reduction<T, Op>& reduction, const HostOp& host_op,
                       const Routine& routine, const Arguments&... arguments) {
  ReduceJob<T, Op, Routine, Arguments...> job(reduction, routine, arguments...);
  job.start_at(call.first_position());
  detail::run(call.local(), job);
  return (call.*merge)(job.forest(), {sizeof(T), [&] { return Forest::of<T>(host_op); }});
}

template <>
struct Runner<mpi::Partition> {
  template <class Routine, Argument... Arguments>
  static void loop(const mpi::Partition& where, const char* verb, const Routine& routine,
                   const Arguments&... arguments) {
    Collective call(where, verb);
    const auto use = [&](const Arguments&... own) {
      detail::run_loop(call.local(), verb, routine, own...);
    };
    call.guard([&] {
      detail::with_own_rows(call, verb, use, arguments...);
      call.finish();
    });
  }

  template <class T, class Op, class Routine, Argument... Arguments>
  static auto reduce(const mpi::Partition& where, const Reduction<T, Op>& reduction,
                     const Routine& routine, const Arguments&... arguments) {
    using Stored = typename StoredAs<T, Arguments...>::Type;
    static_assert(Receives<Stored, T>, "Trine: the element type of into(s) must be the result's");
    constexpr bool has_outcome = (... || is_outcome<Arguments>);
    Collective call(where, reduction.verb);
    const auto op = detail::on_host(reduction.op);
    std::optional<T> result;
    const auto store = [&]<class A>(const A& argument) {
      if constexpr (is_outcome<A>) {
        const Stored& value = detail::converted<Stored>(*result);
        call.store(std::addressof(value), argument.region);
      }
    };
    const auto use = [&](const Arguments&... own) {
      const T* initial = reduction.initial;
      if (call.total_size() == 0 && initial == nullptr) detail::throw_no_elements(reduction.verb);
      const Forest all = detail::merged_subtrees(call, &Collective::merge_all, reduction, op,
                                                 routine, detail::without_outcome(own)...);
      if (call.total_size() == 0) {
        result.emplace(*initial);
      } else {
        const T tree = all.total<T>();
        result.emplace(initial != nullptr ? T(op(*initial, tree)) : tree);
      }
    };
    call.guard([&] {
      call.expect(has_outcome ? 1 : 0);
      detail::with_own_rows(call, reduction.verb, use, arguments...);
      (store(arguments), ...);
      if (has_outcome) call.finish();
    });
    if constexpr (!has_outcome) return *result;
  }

  template <class T, class Op, bool Inclusive, Argument Input, Argument Output>
  static void scan(const mpi::Partition& where, const Scan<T, Op, Inclusive>& kind,
                   const Input& input, const Output& output) {
    Collective call(where, kind.verb);
    const auto op = detail::on_host(kind.op);
    const auto use = [&](const Input& x, const Output& y) {
      ScanJob<T, Op, Inclusive, Input, Output> job(kind, x, y);
      job.start_after(detail::merged_subtrees(call, &Collective::merge_earlier,
                                              Reduction<T, Op>{kind.verb, kind.op, nullptr}, op,
                                              Identity{}, x));
      detail::run(call.local(), job);
    };
    call.guard([&] {
      detail::with_own_rows(call, kind.verb, use, input, output);
      call.finish();
    });
  }
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail

namespace trine {
inline namespace TRINE_COMPILER_NAMESPACE {

// The verb itself is overloaded, so that bad bins on one rank are an error on all.
template <class Low, class High, detail::Data X>
Array<std::int64_t> histogram(const mpi::Partition& where, const Bins<Low, High>& bins, X&& x) {
  detail::Collective call(where, "histogram");
  Array<std::int64_t> counts;
  const auto use = [&](const auto& /*own*/) {
    counts = trine::histogram(call.local(), bins, x);
    call.add_up({counts.write().data(), static_cast<std::size_t>(counts.size())});
  };
  call.guard([&] {
    call.expect(bins.count);
    call.expect(std::addressof(bins.low), sizeof(Low));
    call.expect(std::addressof(bins.high), sizeof(High));
    detail::with_own_rows(call, "histogram", use, detail::input(x));
  });
  return counts;
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine
