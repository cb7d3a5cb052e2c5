// The launch primitive behind reduce_by_key.
#pragma once

#include <cstddef>

#include <trine/argument/boundaries.hpp>
#include <trine/core/config.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/by_key.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/packing.hpp>
namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// For each segment, packs its result and the first key of the segment after it.
template <class Key, class T, class Op, Argument Values>
class ReduceByKeyJob final
    : public Call<Boundaries<Key, Side::After>, Values, Elements<Key, 1, Intent::Write>,
                  Elements<T, 1, Intent::Write>> {
 public:
  template <Argument... Arguments>
  explicit ReduceByKeyJob(const Op& op, const Arguments&... arguments)
      : ReduceByKeyJob::Call("reduce_by_key", arguments...), op_(op) {
    this->operator_type = routine_name<Op>;
    this->packed = &packing_;
    this->cutting = Cutting::InOrder;
    this->row_multiple = length;
    this->result_bytes = Carry<Segments<T>>::table_bytes(runs_in(this->shape.size()));
    this->stack_bytes = cpu_tuning::combining_stack_bytes(sizeof(T)) + cpu_tuning::most_stack_bytes;
    this->template offer_to_gpu<obstacle>(op);
  }

  [[nodiscard]] const Packing& packing() const { return packing_; }

  void run_on_host(Piece& piece) override {
    const auto operands = this->template body<void>(FirstValue{}, piece);
    detail::cpu_reduce_by_key(detail::body_over<0, bool>(IsBoundary{}, operands),
                              detail::body_over<0, Key>(FirstValue{}, operands),
                              detail::body_over<1, T>(FirstValue{}, operands), detail::on_host(op_),
                              detail::own_elements<2>(operands), detail::own_elements<3>(operands),
                              piece.threads, carry_);
    note_packed(piece.rows);
  }

  void rehearse(Piece& piece) override {
    const Restore restore_carry(carry_);
    const Restore restore_packing(packing_);
    Job::rehearse(piece);
    if (piece.outcome != nullptr)
      *static_cast<Index*>(piece.outcome) = packing_.count() - restore_packing.saved().count();
    if (piece.result != nullptr) carry_.write_table(piece.result);
  }

  void collect(Range rows, const void* table) override {
    carry_.move_to(detail::adapt(JoinSegments{}, detail::on_host(op_)), runs_in(rows.last), table);
    note_packed(rows);
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent) {
      return detail::by_key_scratch_bytes<Key, T>(runs_in(rows.size()),
                                                  runs_in(this->shape.size()));
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      const auto operands = this->template body<void>(FirstValue{}, piece);
      detail::cuda_reduce_by_key(piece, detail::body_over<0, bool>(IsBoundary{}, operands),
                                 detail::body_over<0, Key>(FirstValue{}, operands),
                                 detail::body_over<1, T>(FirstValue{}, operands),
                                 detail::on_device(op_), detail::own_elements<2>(operands),
                                 detail::own_elements<3>(operands), carry_);
    }
  }

 private:
  static constexpr Index length = segment_run_length<Key, T>;
  static constexpr Obstacle obstacle =
      ReduceByKeyJob::Call::template obstacle_for<T, Op>(sizeof(T), sizeof(T));

  static Index runs_in(Index count) { return divide_up(count, length); }

  void note_packed(Range rows) {
    packing_.add(rows.first, carry_.prefix().value.ended() - packing_.count());
  }

  const Op& op_;
  Carry<Segments<T>> carry_{{{0, zero_bytes<T>()}, true}};
  Packing packing_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
