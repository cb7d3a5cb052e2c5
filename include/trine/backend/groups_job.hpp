// The launch primitive behind reduce_by_key.
#pragma once

#include <cstddef>

#include <trine/backend/call.hpp>
#include <trine/backend/cpu_groups.hpp>
#include <trine/core/config.hpp>
#include <trine/memory/boundaries.hpp>
#if TRINE_NVCC
#include <trine/backend/cuda_groups.cuh>
#endif

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// For each group, packs its result and the first key of the group after it.
template <class Key, class T, class Op, Argument Values>
class GroupsJob final
    : public Call<Boundaries<Key, Side::After>, Values, Elements<Key, 1, Intent::Write>,
                  Elements<T, 1, Intent::Write>> {
 public:
  template <Argument... Arguments>
  explicit GroupsJob(const Op& op, const Arguments&... arguments)
      : GroupsJob::Call("reduce_by_key", arguments...), op_(op) {
    this->operator_type = routine_name<Op>;
    this->packed = &packing_;
    this->cutting = Cutting::InOrder;
    this->row_multiple = length;
    this->result_bytes = Carry<Groups<T>>::table_bytes(runs_in(this->shape.size()));
#if TRINE_NVCC
    this->device_obstacle = obstacle;
#endif
  }

  [[nodiscard]] const Packing& packing() const { return packing_; }

  void run_on_host(Piece& piece) override {
    const auto operands = this->template body<void>(Leading{}, piece);
    cpu_reduce_groups(body_over<0, bool>(Separates{}, operands),
                      body_over<0, Key>(Leading{}, operands), body_over<1, T>(Leading{}, operands),
                      on_host(op_), own_elements<2>(operands), own_elements<3>(operands),
                      piece.threads, carry_);
    note_packed(piece.rows);
  }

  void rehearse(Piece& piece) override {
    const Restore restore_carry(carry_);
    const Restore restore_packing(packing_);
    Job::rehearse(piece);
    piece.packed = packing_.count() - restore_packing.saved().count();
    if (piece.result != nullptr) carry_.write_table(piece.result);
  }

  void collect(Range rows, const void* table) override {
    carry_.move_to(adapt(JoinGroups{}, on_host(op_)), runs_in(rows.last), table);
    note_packed(rows);
  }

#if TRINE_NVCC
  [[nodiscard]] std::size_t scratch_bytes(Range rows) const override {
    return Chain<Groups<T>>::scratch_bytes(runs_in(rows.size()), group_tile_level<Key, T>,
                                           runs_in(this->shape.size()));
  }

  void run_on_device(Piece& piece) override {
    if constexpr (obstacle == nullptr) {
      const auto operands = this->template body<void>(Leading{}, piece);
      cuda_reduce_groups(piece, body_over<0, bool>(Separates{}, operands),
                         body_over<0, Key>(Leading{}, operands),
                         body_over<1, T>(Leading{}, operands), on_device(op_),
                         own_elements<2>(operands), own_elements<3>(operands), carry_);
    }
  }
#endif

 private:
  static constexpr Index length = group_run_length<Key, T>;
#if TRINE_NVCC
  static constexpr const char* obstacle = single_pass_obstacle<T, DeviceRoutine<Op>>;
#endif

  static Index runs_in(Index count) { return divide_up(count, length); }

  void note_packed(Range rows) {
    packing_.add(rows.first, carry_.prefix().value.ended() - packing_.count());
  }

  const Op& op_;
  Carry<Groups<T>> carry_{{{0, zero_bytes<T>()}, true}};
  Packing packing_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
