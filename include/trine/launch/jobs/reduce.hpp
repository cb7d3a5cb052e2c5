// The launch primitive behind the reductions: the tree over what the routine returns.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <optional>

#include <trine/argument/into.hpp>
#include <trine/core/config.hpp>
#include <trine/core/float_environment.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/tree.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/order/tree.hpp>
namespace trine::detail {

// How to combine values of type T. The result is op(*initial, tree), or just the one that exists.
template <class T, class Op>
struct Reduction {
  const char* verb;
  const Op& op;
  const T* initial;

  using Operator = Op;
  struct KeptForReplay {
    KeptForReplay(const Reduction& reduction) : verb(reduction.verb), op(reduction.op) {
      if (reduction.initial != nullptr) initial.emplace(*reduction.initial);
    }
    operator Reduction() const { return {verb, op, initial ? std::addressof(*initial) : nullptr}; }

    const char* verb;
    Op op;
    std::optional<T> initial;
  };
};

// The element type of into(s), or T if there is none.
template <class T, class... Arguments>
struct StoredAs {
  using Type = T;
};
template <class T, class First, class... Rest>
struct StoredAs<T, First, Rest...> : StoredAs<T, Rest...> {};
template <class T, class Stored, class... Rest>
struct StoredAs<T, Outcome<Stored>, Rest...> : StoredAs<Stored> {};

// A 16-bit float receives a float, rounded once.
template <class Stored, class T>
concept Receives = std::is_same_v<Stored, T> || std::is_same_v<Computed<Stored>, T>;

[[noreturn]] void throw_no_elements(const char* verb);

// Job::rehearse for a job that keeps its nodes in `forest`.
void rehearse_reduction(Job& job, Piece& piece, std::optional<Forest>& forest, const Forest& empty);

inline namespace TRINE_COMPILER_NAMESPACE {

template <class T, class Op, class Routine, Argument... Arguments>
class ReduceJob final : public Call<Arguments...> {
  static_assert(Bytewise<T>, "Trine: a reduced type must be trivially copyable");
  using Stored = typename StoredAs<T, Arguments...>::Type;
  static_assert((0 + ... + int{is_outcome<Arguments>}) <= 1 && Receives<Stored, T>,
                "Trine: a reduction takes one into(s), whose element type must be the result's");
  static_assert(std::is_invocable_r_v<T, const Op&, const T&, const T&>,
                "Trine: the operator must combine two values of the result's type");

 public:
  ReduceJob(const Reduction<T, Op>& reduction, const Routine& routine,
            const Arguments&... arguments)
      : Call<Arguments...>({reduction.verb, routine_name<Routine>}, arguments...),
        reduction_(reduction),
        host_op_(detail::on_host(reduction.op)),
        routine_(routine) {
    this->operator_type = routine_name<Op>;
    if constexpr (!(is_outcome<Arguments> || ...)) this->returned = &element_type<T>;
    this->identity = &tag_;
    this->stack_bytes = cpu_tuning::combining_stack_bytes(sizeof(T));
    this->result_bytes =
        detail::slot_count(detail::greater(this->shape.size(), Index{1})) * sizeof(T);
    this->template offer_to_gpu<obstacle>(routine, reduction.op);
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

  // Once the nodes from position 0 on are all there; `count` is how many leaves they cover. It is
  // out of line, so that its arithmetic cannot move past a change of the rounding mode.
  [[nodiscard]] TRINE_NOINLINE T result(Index count) const {
    if (count == 0) return *reduction_.initial;
    const T tree = forest_ ? forest_->template total<T>() : *lone_tree_;
    return reduction_.initial != nullptr ? T(host_op_(*reduction_.initial, tree)) : tree;
  }

  void run_on_host(Piece& piece) override {
    const auto body = this->template body<T>(detail::on_host(routine_), piece);
    // With no routine, a few numbers are known to be done before another thread could help.
    constexpr bool is_plain =
        gives_own_elements<std::remove_const_t<decltype(body)>> && std::is_arithmetic_v<T>;
    constexpr Index most_for_one_thread = is_plain ? cpu_tuning::most_serial_numbers : 1;
    if (piece.alone && !forest_ &&
        (piece.threads == 1 || body.domain.positions.size() <= most_for_one_thread)) {
      lone_tree_.emplace(detail::reduce_range(body, host_op_, body.domain.positions));
    } else {
      detail::cpu_reduce(body, host_op_, piece.threads, shift_, forest());
    }
  }

  void rehearse(Piece& piece) override {
    detail::rehearse_reduction(*this, piece, forest_, Forest::of<T>(host_op_));
  }

  void collect(Range rows, const void* edges) override {
    const Range positions = detail::positions_of(this->shape, rows);
    detail::for_each_node({positions.first + shift_, positions.last + shift_}, [&](Node node) {
      forest().add(node, static_cast<const T*>(edges) + node.slot());
    });
  }

  void conclude(void* outcome) override {
    const T total = result(this->shape.size());
    const Stored& value = detail::converted<Stored>(total);
    std::memcpy(outcome, static_cast<const void*>(std::addressof(value)), sizeof value);
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent) {
      return detail::tree_scratch_bytes<T>(detail::positions_of(this->shape, rows).size());
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      using Written = std::conditional_t<(is_outcome<Arguments> || ...), Stored, void>;
      detail::cuda_reduce<Written>(piece,
                                   this->template body<T>(detail::on_device(routine_), piece),
                                   detail::on_device(reduction_.op), shift_, reduction_.initial);
    }
  }

 private:
  static constexpr Obstacle obstacle = ReduceJob::Call::template obstacle_for<T, Routine, Op>();

  Reduction<T, Op> reduction_;
  decltype(detail::on_host(std::declval<const Op&>())) host_op_;
  static inline char tag_;
  const Routine& routine_;
  Index shift_ = 0;
  std::optional<Forest> forest_;
  std::optional<T> lone_tree_;  // in place of the forest, which allocates
};

// Returns the result, unless an argument is into(s).
template <class T, class Op, class Routine, Argument... Arguments>
std::conditional_t<(is_outcome<Arguments> || ...), void, T> run_reduction(
    Where where, const Reduction<T, Op>& reduction, const Routine& routine,
    const Arguments&... arguments) {
  ReduceJob<T, Op, Routine, Arguments...> job(reduction, routine, arguments...);
  if (job.shape.size() == 0 && reduction.initial == nullptr)
    detail::throw_no_elements(reduction.verb);
  if constexpr ((is_outcome<Arguments> || ...)) {
    detail::submit(where, job, detail::run_reduction<T, Op, Routine, Arguments...>, reduction,
                   routine, arguments...);
  } else {
    detail::run(where, job);
    const DefaultFloatEnvironment defaults;
    return job.result(job.shape.size());
  }
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
