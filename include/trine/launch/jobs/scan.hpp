// The launch primitive behind the scans.
#pragma once

#include <cstddef>
#include <type_traits>

#include <trine/core/config.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/scan.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/sequence.hpp>
#include <trine/order/prefix.hpp>
namespace trine::detail {

// How to scan values of type T. An exclusive scan must have an initial value.
template <class T, class Op, bool Inclusive>
struct Scan {
  const char* verb;
  const Op& op;
  Prefix<T> initial;

  using Operator = Op;
  struct KeptForReplay {
    KeptForReplay(const Scan& scan) : verb(scan.verb), op(scan.op), initial(scan.initial) {}
    operator Scan() const { return {verb, op, initial}; }

    const char* verb;
    Op op;
    Prefix<T> initial;
  };
};

inline namespace TRINE_COMPILER_NAMESPACE {

template <class T, class Op, bool Inclusive, Argument Input, Argument Output>
class ScanJob final : public Call<Input, Output> {
 public:
  ScanJob(const Scan<T, Op, Inclusive>& scan, const Input& input, const Output& output)
      : Call<Input, Output>(scan.verb, input, output), op_(scan.op), carry_(scan.initial) {
    this->operator_type = routine_name<Op>;
    this->cutting = Cutting::InOrder;
    this->result_is_carry = true;
    this->stack_bytes = cpu_tuning::combining_stack_bytes(sizeof(T));
    end_at(this->shape.size());
    this->template offer_to_gpu<obstacle>(scan.op);
  }

  // Makes the call part of a longer sequence. The nodes must cover all that comes before it.
  void start_after(const Forest& earlier) {
    earlier.visit([&](Node node, const void* value) {
      carry_.add(detail::on_host(op_), node.level, Forest::load<T>(value));
    });
    end_at(carry_.position() + this->shape.size());
  }

  void run_on_host(Piece& piece) override {
    const auto operands = this->template body<void>(Identity{}, piece);
    detail::cpu_scan<Inclusive>(detail::body_over<0, T>(on_host(Identity{}), operands),
                                detail::cursor_of<1>(operands), detail::on_host(op_), piece.threads,
                                carry_);
  }

  void rehearse(Piece& piece) override {
    const Restore restore(carry_);
    Job::rehearse(piece);
    if (piece.result != nullptr) carry_.write_table(piece.result);
  }

  void collect(Range rows, const void* table) override {
    const Index count = detail::positions_of(this->shape, rows).size();
    carry_.move_to(detail::on_host(op_), carry_.position() + count, table);
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent) {
      const Index count = detail::positions_of(this->shape, rows).size();
      return detail::scan_scratch_bytes<T>(count, end_);
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      const auto operands = this->template body<void>(Identity{}, piece);
      detail::cuda_scan<Inclusive>(piece, detail::body_over<0, T>(Identity{}, operands),
                                   detail::cursor_of<1>(operands), detail::on_device(op_), carry_);
    }
  }

 private:
  static constexpr Obstacle obstacle =
      ScanJob::Call::template obstacle_for<T, Op>(sizeof(T), sizeof(T));

  void end_at(Index end) {
    end_ = end;
    this->result_bytes = Carry<T>::table_bytes(end);
  }

  const Op& op_;
  Carry<T> carry_;
  Index end_ = 0;
};

template <class T, class Op, bool Inclusive, Argument Input, Argument Output>
void run_scan(Where where, const Scan<T, Op, Inclusive>& scan, const Input& input,
              const Output& output) {
  ScanJob<T, Op, Inclusive, Input, Output> job(scan, input, output);
  detail::submit(where, job, detail::run_scan<T, Op, Inclusive, Input, Output>, scan, input,
                 output);
}

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
