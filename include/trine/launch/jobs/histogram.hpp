// The launch primitive behind histogram and quantiles.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include <trine/argument/into.hpp>
#include <trine/launch/binning.hpp>
#include <trine/launch/call.hpp>
#include <trine/launch/cpu/prefetch.hpp>
#include <trine/launch/cpu/slot_counts.hpp>
#include <trine/launch/cpu/threads.hpp>
#include <trine/launch/cpu/tuning.hpp>
#include <trine/launch/gpu/entry_points.hpp>
namespace trine::detail {
inline namespace TRINE_COMPILER_NAMESPACE {

// `Bins` is a Binning or a RankBinning of Computed<T>.
template <class T, class Bins>
class HistogramJob final : public Call<Elements<const T, 1>, Outcome<std::int64_t>> {
  using Value = Computed<T>;

 public:
  HistogramJob(const char* name, const Bins& binning, const Elements<const T, 1>& x,
               const Outcome<std::int64_t>& counts)
      : HistogramJob::Call(name, x, counts), binning_(binning) {
    this->result_bytes = bin_count() * sizeof(std::int64_t);
    this->template offer_to_gpu<obstacle>();
  }

  void run_on_host(Piece& piece) override {
    if (edges_.empty()) {
      edges_.resize(static_cast<std::size_t>(binning_.edge_count()));
      detail::run_ranges(piece.threads, {0, binning_.edge_count()}, [&](Range bins) {
        for (Index k = bins.first; k < bins.last; ++k) {
          edges_[static_cast<std::size_t>(k)] = binning_.edge(static_cast<int>(k));
        }
      });
    }
    counts_.resize(bin_count());
    const Index size = piece.rows.size();
    const Index task_size = detail::greater(
        cpu_tuning::least_histogram_task(binning_.slot_count()),
        divide_up(size, Index{piece.threads == 1 ? 1 : cpu_tuning::least_tasks * piece.threads}));
    const T* values = values_of(piece);
    detail::run_tasks(piece.threads, divide_up(size, task_size), [&](Index task) {
      count(values + task * task_size, lesser(task_size, size - task * task_size));
    });
  }

  void rehearse(Piece& piece) override {
    const Restore restore(counts_);
    counts_.clear();
    Job::rehearse(piece);
    conclude(piece.outcome != nullptr ? piece.outcome : piece.result);
  }

  void collect(Range /*rows*/, const void* result) override {
    counts_.resize(bin_count());
    const auto* more = static_cast<const std::int64_t*>(result);
    for (std::int64_t& total : counts_) total += *more++;
  }

  void conclude(void* outcome) override {
    counts_.resize(bin_count());
    std::memcpy(outcome, counts_.data(), this->result_bytes);
  }

  [[nodiscard]] std::size_t scratch_bytes(Range /*rows*/) const override {
    return this->result_bytes + bin_count() * sizeof(Value);
  }

  void run_on_device([[maybe_unused]] Piece& piece) override {
    if constexpr (obstacle == Obstacle::Absent) {
      detail::cuda_histogram(piece, binning_, values_of(piece), piece.rows.size());
    }
  }

 private:
  static constexpr Obstacle obstacle = HistogramJob::Call::template obstacle_for<T>();

  [[nodiscard]] std::size_t bin_count() const {
    return static_cast<std::size_t>(binning_.bin_count());
  }

  [[nodiscard]] const T* values_of(const Piece& piece) const {
    return detail::member<0>(this->bind(piece).cursors).data + piece.rows.first;
  }

  void count(const T* values, Index size) {
    const Value* edges = edges_.data();
    SlotCounts slots(binning_.slot_count(), size);
    for (Index first = 0; first < size; first += SlotCounts::batch) {
      const Index count = detail::lesser(SlotCounts::batch, size - first);
      const T* some = values + first;
      alignas(cache_line_bytes) int guesses[SlotCounts::batch];
      detail::vectorised<SafeLoops::All, TargetSet{TRINE_TARGET_BITS}>([&] {
        detail::prefetch_after(some, count);
        binning_.guess_slots(some, count, guesses);
      });
      slots.add(guesses, count,
                [&](Index i) { return binning_.slot_of(detail::computed(some[i]), edges); });
    }
    for (int slot = 0; slot < binning_.slot_count(); ++slot) {
      const std::int64_t count = slots.of(slot);
      const int bin = count == 0 ? no_slot : binning_.bin_of_slot(slot, edges);
      if (bin != no_slot) std::atomic_ref(counts_[static_cast<std::size_t>(bin)]) += count;
    }
  }

  Bins binning_;
  std::vector<Value> edges_;
  std::vector<std::int64_t> counts_;
};

}  // namespace TRINE_COMPILER_NAMESPACE
}  // namespace trine::detail
