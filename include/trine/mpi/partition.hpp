#pragma once

#include <cstdint>
#include <type_traits>
#include <vector>

#include <trine/argument/elements.hpp>
#include <trine/launch/call.hpp>
#include <trine/mpi/executor.hpp>

namespace trine::mpi {

// The rows of the first axis, divided among the ranks in order. As the `where` of a verb it makes
// the call collective, with each rank passing its own rows.
class Partition : public detail::PlaceBase<Partition> {
 public:
  // Both are collective. The first gives the earlier ranks one more row if it cannot be even.
  Partition(const Executor& executor, Index rows);
  Partition(const Executor& executor, const std::vector<Index>& rows_of_each_rank);

  [[nodiscard]] Index total() const { return cuts_.back(); }
  [[nodiscard]] Index first(int rank) const { return rows_of(rank).first; }
  [[nodiscard]] Index count(int rank) const { return rows_of(rank).size(); }
  [[nodiscard]] Index first() const { return first(executor_.rank()); }
  [[nodiscard]] Index count() const { return count(executor_.rank()); }

  // Both are collective. `all` is ignored on every rank but the root, and may be empty there.
  template <detail::Data All, class T, int Rank, detail::Intent intent>
  void scatter(All&& all, const detail::Elements<T, Rank, intent>& own, int root = 0) const {
    require_alike<All, T, Rank>();
    move_rows(Way::Scatter, detail::as_part(all).region, own.region, root);
  }

  template <detail::Data Own, class T, int Rank, detail::Intent intent>
  void gather(Own&& own, const detail::Elements<T, Rank, intent>& all, int root = 0) const {
    require_alike<Own, T, Rank>();
    move_rows(Way::Gather, all.region, detail::as_part(own).region, root);
  }

 private:
  friend class detail::Collective;

  enum class Way { Scatter, Gather };

  template <class X, class T, int Rank>
  static void require_alike() {
    static_assert(std::is_same_v<detail::ValueOf<X>, T> && detail::PartOf<X>::rank == Rank,
                  "Trine: scatter and gather need one element type and rank on both sides");
  }

  void cut(const std::vector<Index>& counts, detail::Collective& call);
  [[nodiscard]] detail::Range rows_of(int rank) const;
  void move_rows(Way way, const detail::Region& all, const detail::Region& own, int root) const;

  Executor executor_;
  std::vector<Index> cuts_;   // rank r has the rows from cuts_[r] up to cuts_[r + 1]
  std::uint64_t digest_ = 0;  // of the cuts
};

}  // namespace trine::mpi
