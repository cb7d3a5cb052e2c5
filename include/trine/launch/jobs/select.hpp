// The launch primitive behind copy_if and unique: it packs the elements that a predicate accepts.
#pragma once

#include <cstddef>

#include <trine/core/config.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/select.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/packing.hpp>
#include <trine/launch/sequence.hpp>
namespace trine::detail {

inline namespace TRINE_COMPILER_NAMESPACE {

// Keeps the first value that the input gives. The output is contiguous.
template <class T, class Predicate, Argument Input>
class SelectJob final : public Call<Input, Elements<T, Input::rank, Intent::Write>> {
  using Output = Elements<T, Input::rank, Intent::Write>;

 public:
  SelectJob(const char* name, const Predicate& predicate, const Input& input, const Output& output)
      : Call<Input, Output>(name, input, output), predicate_(predicate) {
    this->routine_type = routine_name<Predicate>;
    this->packed = &packing_;
    this->result_bytes = sizeof(Index);
    this->template offer_to_gpu<obstacle>(predicate);
  }

  [[nodiscard]] const Packing& packing() const { return packing_; }

  void run_on_host(Piece& piece) override {
    const auto operands = this->template body<void>(FirstValue{}, piece);
    const Index count =
        detail::cpu_select(detail::body_over<0, bool>(detail::on_host(predicate_), operands),
                           detail::body_over<0, T>(FirstValue{}, operands),
                           detail::own_elements<1>(operands), piece.threads);
    collect(piece.rows, &count);
  }

  void rehearse(Piece& piece) override {
    const Restore restore(packing_);
    Job::rehearse(piece);
    *static_cast<Index*>(piece.outcome != nullptr ? piece.outcome : piece.result) =
        packing_.count() - restore.saved().count();
  }

  void collect(Range rows, const void* count) override {
    packing_.add(detail::positions_of(this->shape, rows).first, *static_cast<const Index*>(count));
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent) {
      return detail::select_scratch_bytes<T>(detail::positions_of(this->shape, rows).size());
    }
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      const auto operands = this->template body<void>(FirstValue{}, piece);
      detail::cuda_select(piece,
                          detail::body_over<0, Marked<T>>(
                              detail::adapt(Mark{}, detail::on_device(predicate_)), operands),
                          detail::own_elements<1>(operands));
    }
  }

 private:
  static constexpr Obstacle obstacle = SelectJob::Call::template obstacle_for<T, Predicate>();

  const Predicate& predicate_;
  Packing packing_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
