// The launch primitive behind the reductions: the tree over what the routine returns.
#pragma once

#include <cstddef>
#include <cstring>
#include <optional>

#include <trine/backend/call.hpp>
#include <trine/backend/cpu_tree.hpp>
#include <trine/backend/tree.hpp>
#include <trine/core/config.hpp>
#include <trine/memory/into.hpp>
#if TRINE_NVCC
#include <trine/backend/cuda_tree.cuh>
#endif

namespace trine::detail {

// How to combine values of type T. The result is op(*initial, tree), or just the one that exists.
template <class T, class Op>
struct Reduction {
  const char* verb;
  const Op& op;
  const T* initial;
};

[[noreturn]] void throw_no_elements(const char* verb);

// Job::rehearse for a job that keeps its nodes in `forest`.
void rehearse_reduction(Job& job, Piece& piece, std::optional<Forest>& forest, const Forest& empty);

inline namespace TRINE_COMPILER_NAMESPACE {

template <class T, class Op, class Routine, Argument... Arguments>
class ReduceJob final : public Call<Arguments...> {
  static_assert(std::is_trivially_copyable_v<T>,
                "Trine: a reduced type must be trivially copyable");
  static_assert((0 + ... + int{is_outcome<Arguments>}) ==
                        (0 + ... + int{std::is_same_v<Arguments, Outcome<T>>}) &&
                    (0 + ... + int{is_outcome<Arguments>}) <= 1,
                "Trine: a reduction takes one into(s), whose element type must be the result's");
  static_assert(std::is_invocable_r_v<T, const Op&, const T&, const T&>,
                "Trine: the operator must combine two values of the result's type");

 public:
  ReduceJob(const Reduction<T, Op>& reduction, const Routine& routine,
            const Arguments&... arguments)
      : Call<Arguments...>(reduction.verb, arguments...),
        reduction_(reduction),
        host_op_(on_host(reduction.op)),
        routine_(routine) {
    this->routine_type = routine_name<Routine>;
    this->operator_type = routine_name<Op>;
    if constexpr (!(is_outcome<Arguments> || ...)) this->returned = &element_type<T>;
    this->identity = &tag_;
    this->result_bytes = slot_count(greater(this->shape.size(), Index{1})) * sizeof(T);
#if TRINE_NVCC
    if constexpr (!fits) this->device_obstacle = too_large_for_a_launch;
#endif
  }

  // Makes the call part of a longer sequence, from position `first` on. Its nodes stay in forest().
  void start_at(Index first) {
    shift_ = first;
    forest();
  }

  Forest& forest() {
    if (!forest_) forest_.emplace(Forest::of<T>(host_op_));
    return *forest_;
  }

  // Once the nodes from position 0 on are all there; `count` is how many leaves they cover.
  [[nodiscard]] T result(Index count) const {
    if (count == 0) return *reduction_.initial;
    const T tree = forest_ ? forest_->template total<T>() : *lone_tree_;
    return reduction_.initial != nullptr ? T(host_op_(*reduction_.initial, tree)) : tree;
  }

  void run_on_host(Piece& piece) override {
    const auto body = this->template body<T>(on_host(routine_), piece);
    // With no routine, a few numbers are known to be done before another thread could help.
    constexpr bool is_plain =
        gives_own_elements<std::remove_const_t<decltype(body)>> && std::is_arithmetic_v<T>;
    constexpr Index most_for_one_thread = is_plain ? 1 << 14 : 1;
    if (piece.alone && !forest_ &&
        (piece.threads == 1 || body.domain.positions.size() <= most_for_one_thread)) {
      lone_tree_.emplace(reduce_range(body, host_op_, body.domain.positions));
    } else {
      cpu_reduce(body, host_op_, piece.threads, shift_, forest());
    }
  }

  void rehearse(Piece& piece) override {
    detail::rehearse_reduction(*this, piece, forest_, Forest::of<T>(host_op_));
  }

  void collect(Range rows, const void* edges) override {
    const Range positions = positions_of(this->shape, rows);
    for_each_node({positions.first + shift_, positions.last + shift_}, [&](Node node) {
      forest().add(node, static_cast<const T*>(edges) + node.slot());
    });
  }

  void conclude(void* outcome) override {
    const T value = result(this->shape.size());
    std::memcpy(outcome, &value, sizeof(T));
  }

#if TRINE_NVCC
  [[nodiscard]] std::size_t scratch_bytes(Range rows) const override {
    return tree_scratch_bytes<T>(positions_of(this->shape, rows).size());
  }

  void run_on_device(Piece& piece) override {
    if constexpr (fits) {
      const auto& op = on_device(reduction_.op);
      T* edges = static_cast<T*>(piece.outcome != nullptr ? piece.scratch : piece.result);
      cuda_reduce(piece, this->template body<T>(on_device(routine_), piece), op, shift_, edges);
      if constexpr ((is_outcome<Arguments> || ...)) {
        if (piece.outcome == nullptr) return;
        const bool has_initial = reduction_.initial != nullptr;
        const unsigned char zeros[sizeof(T)] = {};
        launch(piece, conclude_kernel<T, DeviceRoutine<Op>>, 1, 1, 0, op, edges, this->shape.size(),
               has_initial, has_initial ? *reduction_.initial : Forest::load<T>(zeros),
               static_cast<T*>(piece.outcome));
      }
    }
  }
#endif

 private:
#if TRINE_NVCC
  static constexpr bool fits =
      fits_in_a_launch<typename Call<Arguments...>::template BodyOf<T, DeviceRoutine<Routine>>,
                       DeviceRoutine<Op>>;
#endif

  Reduction<T, Op> reduction_;
  decltype(on_host(std::declval<const Op&>())) host_op_;
  static inline char tag_;
  const Routine& routine_;
  Index shift_ = 0;
  std::optional<Forest> forest_;
  std::optional<T> lone_tree_;  // in place of the forest, which allocates
};

// Returns the result, unless an argument is into(s).
template <class T, class Op, class Routine, Argument... Arguments>
auto run_reduction(Where where, const Reduction<T, Op>& reduction, const Routine& routine,
                   const Arguments&... arguments) {
  ReduceJob<T, Op, Routine, Arguments...> job(reduction, routine, arguments...);
  if (job.shape.size() == 0 && reduction.initial == nullptr) throw_no_elements(reduction.verb);
  run(where, job);
  if constexpr (!(is_outcome<Arguments> || ...)) return job.result(job.shape.size());
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
