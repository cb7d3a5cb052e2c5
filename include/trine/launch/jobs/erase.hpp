// The launch primitive behind erase_if.
#pragma once

#include <cstddef>

#include <trine/argument/elements.hpp>
#include <trine/core/config.hpp>
#include <trine/launch/cpu/erase.hpp>
#include <trine/launch/gpu/entry_points.hpp>
#include <trine/launch/jobs/packing_call.hpp>

namespace trine::detail {

template <class T>
using Erased = Elements<T, 1, Intent::ReadWrite>;

inline namespace TRINE_COMPILER_NAMESPACE {

template <class Predicate, class... Ts>
class EraseJob final : public PackingCall<Erased<Ts>...> {
 public:
  explicit EraseJob(const Predicate& predicate, const Erased<Ts>&... arrays)
      : EraseJob::PackingCall({"erase_if", routine_name<Predicate>}, arrays...),
        predicate_(predicate) {
    this->template offer_to_gpu<obstacle>(predicate);
  }

  void run_on_host(Piece& piece) override {
    const Index count = with_arrays(piece, [&](Ts*... arrays) {
      return detail::cpu_erase(test(detail::on_host(predicate_), piece, arrays...),
                               Tuple<Ts*...>{{arrays}...}, piece.threads);
    });
    this->collect(piece.rows, &count);
  }

  [[nodiscard]] std::size_t scratch_bytes([[maybe_unused]] Range rows) const override {
    if constexpr (obstacle == Obstacle::Absent)
      return detail::erase_scratch_bytes<Ts...>(rows.size());
    return 0;
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      with_arrays(piece, [&](Ts*... arrays) {
        detail::cuda_erase(piece, test(detail::on_device(predicate_), piece, arrays...), arrays...);
      });
    }
  }

 private:
  static constexpr Obstacle obstacle = EraseJob::Call::template obstacle_for<void, Predicate>();

  template <class Use>
  auto with_arrays(const Piece& piece, const Use& use) const {
    return detail::unpack(this->bind(piece).cursors,
                          [&](const auto&... cursors) { return use(cursors.data...); });
  }

  // The predicate only reads.
  template <class Routine>
  auto test(const Routine& routine, const Piece& piece, Ts*... arrays) const {
    using Cursors = CursorPack<ElementCursor<Ts, 1, Intent::Read>...>;
    return Body<bool, Routine, Cursors, 1, TargetSet{TRINE_TARGET_BITS}>{
        routine,
        {{{{{}, arrays, {}, false, false}}...}},
        detail::plain_domain<1>(this->shape, piece.rows)};
  }

  const Predicate& predicate_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
