// The base of the jobs whose pieces each keep some elements, and tell how many.
#pragma once

#include <trine/launch/call.hpp>
#include <trine/launch/packing.hpp>

namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

template <Argument... Arguments>
class PackingCall : public Call<Arguments...> {
 public:
  explicit PackingCall(Verb called, const Arguments&... arguments)
      : Call<Arguments...>(called, arguments...) {
    this->packed = &packing_;
    this->result_bytes = sizeof(Index);
  }

  [[nodiscard]] const Packing& packing() const { return packing_; }

  void rehearse(Piece& piece) override {
    const Restore restore(packing_);
    Job::rehearse(piece);
    *static_cast<Index*>(piece.outcome != nullptr ? piece.outcome : piece.result) =
        packing_.count() - restore.saved().count();
  }

  void collect(Range rows, const void* count) override {
    packing_.add(detail::positions_of(this->shape, rows).first, *static_cast<const Index*>(count));
  }

 protected:
  ~PackingCall() = default;

 private:
  Packing packing_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
