#include <trine/mpi/partition.hpp>

#include "mpi/transfer.hpp"
#include "runtime/message.hpp"

namespace trine::mpi {

using detail::Collective;
using detail::Intent;
using detail::raise;

Partition::Partition(const Executor& executor, Index rows) : executor_(executor) {
  Collective call(executor, "Partition");
  call.guard([&] {
    detail::check_shape("Partition", Shape{rows}, 1);
    std::vector<Index> counts(static_cast<std::size_t>(executor.size()), rows / executor.size());
    for (Index rank = 0; rank < rows % executor.size(); ++rank) ++counts[rank];
    cut(counts, call);
  });
}

Partition::Partition(const Executor& executor, const std::vector<Index>& rows_of_each_rank)
    : executor_(executor) {
  Collective call(executor, "Partition");
  call.guard([&] { cut(rows_of_each_rank, call); });
}

void Partition::cut(const std::vector<Index>& counts, Collective& call) {
  if (std::ssize(counts) != executor_.size()) {
    raise(ErrorCode::InvalidArgument, "Partition: there are {} row counts for {} ranks",
          counts.size(), executor_.size());
  }
  cuts_ = {0};
  for (const Index count : counts) {
    detail::check_shape("Partition", Shape{count}, 1);
    cuts_.push_back(total() + count);
    detail::check_shape("Partition", Shape{total()}, 1);
  }
  call.expect(cuts_.data(), cuts_.size() * sizeof(Index));
  digest_ = call.digest();
  call.agree();
}

detail::Range Partition::rows_of(int rank) const {
  if (rank < 0 || rank + 1 >= std::ssize(cuts_)) {
    raise(ErrorCode::OutOfRange, "Partition: there is no rank {} among {}", rank, executor_.size());
  }
  return {cuts_[rank], cuts_[rank + 1]};
}

void Partition::move_rows(Way way, const detail::Region& all, const detail::Region& own,
                          int root) const {
  const bool scatters = way == Way::Scatter;
  const char* verb = scatters ? "scatter" : "gather";
  Collective call(*this, verb);
  call.guard([&] {
    (void)rows_of(root);
    const bool is_root = root == executor_.rank();
    Shape wanted = own.shape();
    wanted.extents[0] = total();
    if (is_root && all.shape() != wanted) {
      raise(ErrorCode::ShapeMismatch,
            "{}: the root's data has shape {}, but the ranks' rows make {}", verb,
            detail::describe(all.shape()), detail::describe(wanted));
    }
    const detail::Region held = is_root ? all : detail::Region{};
    detail::Access sides[] = {{scatters ? held : own, Intent::Read, detail::Reach::Whole, 1},
                              {scatters ? own : held, Intent::Write, detail::Reach::Whole, 2}};
    call.admit(own.shape(), sides);
    call.expect(root);
    call.expect(own.element_bytes);

    detail::HostBytes from(sides[0].region, Intent::Read, call.local());
    detail::HostBytes to(sides[1].region, Intent::Write, call.local());
    const Index bytes = detail::row_bytes(own.shape(), own.element_bytes);
    detail::Messages messages(call.ranks());
    if (scatters) {
      messages.receive(root, to.data(), count() * bytes);
    } else {
      messages.send(root, from.data(), count() * bytes);
    }
    for (int rank = 0; is_root && rank < executor_.size(); ++rank) {
      if (scatters) {
        messages.send(rank, from.data() + first(rank) * bytes, count(rank) * bytes);
      } else {
        messages.receive(rank, to.data() + first(rank) * bytes, count(rank) * bytes);
      }
    }
    call.agree();
    messages.exchange();
    to.commit();
    call.agree();
  });
}

}  // namespace trine::mpi
