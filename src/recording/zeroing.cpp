// The step that makes an Array of a recording's body new again for each run.
#include <algorithm>

#include <trine/launch/cpu/threads.hpp>

#include "device/graph.hpp"
#include "recording/script.hpp"

namespace trine::detail {
namespace {

class ZeroJob final : public Job {
 public:
  explicit ZeroJob(Storage* storage)
      : Job("zero"),
        access_(region_of_bytes(storage, {0, storage->bytes()}), Intent::Write, Reach::Own, 1) {
    shape = access_.region.shape();
    accesses = {&access_, 1};
    placements = {&placement_, 1};
  }

  void run_on_host(Piece& piece) override {
    run_ranges(piece.threads, piece.rows,
               [&](Range range) { std::ranges::fill(bytes_of(piece, range), std::byte{0}); });
  }

  void run_on_device(Piece& piece) override {
    queue_zeros(piece.stream, bytes_of(piece, piece.rows));
    ++piece.launches;
  }

 private:
  static std::span<std::byte> bytes_of(const Piece& piece, Range range) {
    return {piece.placements->base + range.first, static_cast<std::size_t>(range.size())};
  }

  Access access_;
  Placement placement_;
};

void zero(Where where, Storage* const& storage) {
  ZeroJob job(storage);
  submit(where, job, zero, storage);
}

}  // namespace

std::unique_ptr<SavedCall> zeroing_of(Storage& storage) {
  return std::make_unique<SavedCallOf<std::index_sequence<0>, Storage*>>(zero, &storage);
}

}  // namespace trine::detail
