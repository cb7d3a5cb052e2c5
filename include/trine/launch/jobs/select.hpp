// The launch primitive behind copy_if and unique: it packs the elements that a predicate accepts.
#pragma once

#include <cstddef>
#include <utility>

#include <trine/core/config.hpp>
#include <trine/launch/cpu/select.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/jobs/packing_call.hpp>
#include <trine/launch/sequence.hpp>

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// Keeps the first value that the inputs give. The output is contiguous.
template <class T, class Predicate, Argument Output, Argument... Inputs>
class SelectJob final : public PackingCall<Inputs..., Output> {
 public:
  SelectJob(const char* name, const Predicate& predicate, const Output& output,
            const Inputs&... inputs)
      : SelectJob::PackingCall({name, routine_name<Predicate>}, inputs..., output),
        predicate_(predicate) {
    this->template offer_to_gpu<obstacle>(predicate);
  }

  void run_on_host(Piece& piece) override {
    const auto operands = this->template body<void>(FirstValue{}, piece);
    const Index count = detail::cpu_select(
        detail::body_over_each<bool>(detail::on_host(predicate_), operands, EachInput{}),
        detail::body_over<0, T>(FirstValue{}, operands),
        detail::own_elements<sizeof...(Inputs)>(operands), piece.threads);
    this->collect(piece.rows, &count);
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
      detail::cuda_select(
          piece,
          detail::body_over_each<Marked<T>>(detail::adapt(Mark{}, detail::on_device(predicate_)),
                                            operands, EachInput{}),
          detail::own_elements<sizeof...(Inputs)>(operands));
    }
  }

 private:
  using EachInput = std::index_sequence_for<Inputs...>;
  static constexpr Obstacle obstacle = SelectJob::Call::template obstacle_for<T, Predicate>();

  const Predicate& predicate_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
