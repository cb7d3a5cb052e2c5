#include "checks/compare.hpp"

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <trine/launch/packing.hpp>

#include "checks/element_bits.hpp"
#include "checks/overlap.hpp"
#include "cpu/copy.hpp"
#include "device/staging.hpp"
#include "residency/storage.hpp"
#include "runtime/environment.hpp"
#include "runtime/global.hpp"
#include "runtime/message.hpp"

namespace trine::detail {
namespace {

constexpr const char* usual_causes =
    "The usual causes are: a std:: or CUDA math function in place of trine::math; a library "
    "function that has no GPU form, such as std::sort; a race, or a floating-point atomic; an out "
    "element that is not assigned; a routine that changes what it has captured; under "
    "in_lanes, a result that depends on other lanes, as after an update that is not under select; "
    "trine::approx; a flag that "
    "overrides Trine's, such as -ffp-contract=fast or --use_fast_math; a compiler's bug.";

// Private host memory with the layout of a region. It starts as zeros.
class Copy {
 public:
  explicit Copy(const Region& region)
      : region_(region),
        footprint_(region),
        buffer_(static_cast<std::size_t>(footprint_.hull().size()), most_alignment) {
    if (buffer_.data() == nullptr) {
      raise(ErrorCode::OutOfMemory, "TRINE_COMPARE: the host has no room for a copy of {}",
            describe(region.storage));
    }
  }

  [[nodiscard]] std::byte* first() const { return buffer_.data(); }

  // The base for this region, or for another that is the same data.
  [[nodiscard]] std::byte* base_for(const Region& region) const {
    return footprint_.empty() ? nullptr : first() - Footprint(region).hull().first;
  }

  // At a row-major position within the region.
  [[nodiscard]] std::byte* element(Index position) const {
    std::byte* address = base_for(region_) + region_.offset;
    for (int axis = region_.rank; axis-- > 0; position /= region_.extent(axis))
      address += position % region_.extent(axis) * region_.axes[axis].stride;
    return address;
  }

  [[nodiscard]] bool has_bytes_of(const Copy& other) const {
    return std::memcmp(first(), other.first(), buffer_.bytes()) == 0;
  }

  // Leaves the data where it is, and the counters as they are.
  void load(Queue* queue) const {
    if (footprint_.empty()) return;
    std::byte* base = base_for(region_);
    if (region_.storage != nullptr) {
      const std::scoped_lock lock(region_.storage->mutex);
      region_.storage->copy_out(footprint_, base);
    } else if (region_.on_device) {
      const Fence earlier[] = {queue->mark()};
      download({queue->device(), region_.base, base, earlier, 1}, footprint_.runs());
    } else {
      copy_elements(base, region_, region_.base, region_, 1);
    }
  }

  void poison() const {
    const ElementBits bits(*region_.type);
    for (Index i = 0; i < region_.size(); ++i) bits.poison(element(i));
  }

 private:
  Region region_;
  Footprint footprint_;
  HostBuffer buffer_;
};

std::string describe_index(const Shape& shape, Index position) {
  if (shape.rank == 1) return fmt::to_string(position);
  std::vector<Index> index(static_cast<std::size_t>(shape.rank));
  for (int axis = shape.rank; axis-- > 0; position /= shape.extent(axis))
    index[axis] = position % shape.extent(axis);
  return fmt::format("({})", fmt::join(index, ", "));
}

// What a job gives on one core. It leaves the job and its data as they were.
class Reference {
 public:
  Reference(Job& job, Queue* queue) : job_(job), queue_(queue) {
    copy_accesses();
    if (job.returned != nullptr) returned_.emplace(returned_region());
    const std::vector<Access> declared(job.accesses.begin(), job.accesses.end());
    // So that the routine finds the poison in its outputs, in a checked build too.
    for (Access& access : job.accesses) access.prefilled = access.in_place = access.writes();
    try {
      const ReferenceRun scope;
      rehearse();
    } catch (const std::exception& error) {
      thrown_ = quoted(error.what());
    } catch (...) {
      thrown_ = "an exception";
    }
    std::ranges::copy(declared, job.accesses.begin());
  }

  // Once the job has run.
  [[nodiscard]] std::optional<std::string> first_difference() const {
    if (thrown_) return fmt::format("only the one core threw {}", *thrown_);
    if (job_.packed != nullptr && job_.packed->count() != packed_)
      return fmt::format("the result has {} elements against {}", job_.packed->count(), packed_);
    for (std::size_t i = 0; i < job_.accesses.size(); ++i) {
      if (!job_.accesses[i].writes()) continue;
      if (auto found = difference_in(job_.accesses[i], copy_of(i))) return found;
    }
    if (!returned_) return std::nullopt;
    const Copy value(returned_region());
    job_.conclude(value.first());
    const auto found = ElementBits(*job_.returned).difference(value.first(), returned_->first());
    return found ? "the result is " + *found : found;
  }

 private:
  [[nodiscard]] Region returned_region() const {
    return Region(static_cast<Index>(job_.returned->bytes), Shape{1});
  }

  [[nodiscard]] const Copy& copy_of(std::size_t access) const {
    return copies_[copy_index_[access]];
  }

  // Accesses that are the same data share a copy, as they share their memory.
  void copy_accesses() {
    for (const Access& access : job_.accesses) {
      const auto is_same = [&](const Access& other) {
        return &other == &access || are_same_data(job_, other, access);
      };
      const auto first = static_cast<std::size_t>(std::ranges::find_if(job_.accesses, is_same) -
                                                  job_.accesses.begin());
      if (first < copy_index_.size()) {
        copy_index_.push_back(copy_index_[first]);
        continue;
      }
      copy_index_.push_back(copies_.size());
      const Copy& copy = copies_.emplace_back(access.region);
      if (std::ranges::any_of(job_.accesses,
                              [&](const Access& each) { return each.reads() && is_same(each); })) {
        copy.load(queue_);
      } else {
        copy.poison();
      }
    }
  }

  void rehearse() {
    Piece piece{{0, job_.shape.extent(0)}, job_.placements.data()};
    if (returned_) piece.outcome = returned_->first();
    if (job_.packed != nullptr) piece.outcome = &packed_;
    bool may_race = false;
    for (std::size_t i = 0; i < job_.accesses.size(); ++i) {
      const Access& access = job_.accesses[i];
      job_.placements[i] = {copy_of(i).base_for(access.region), access.region.rows()};
      if (access.reach == Reach::Outcome) piece.outcome = copy_of(i).first();
      may_race = may_race || (access.reach == Reach::Whole && access.writes());
    }
    // The second half runs first, which shows a race even where threads happen to keep the order.
    const Index middle = piece.rows.last / 2 / job_.row_multiple * job_.row_multiple;
    if (may_race && middle > 0 && job_.cutting == Cutting::Anywhere && job_.result_bytes == 0) {
      Piece second{{middle, piece.rows.last}, piece.placements, false};
      job_.rehearse(second);
      piece = {{0, middle}, piece.placements, false};
    }
    job_.rehearse(piece);
  }

  [[nodiscard]] std::optional<std::string> difference_in(const Access& access,
                                                         const Copy& expected) const {
    const Region& region = access.region;
    const Copy found(region);
    found.load(queue_);
    if (job_.packed == nullptr && found.has_bytes_of(expected)) return std::nullopt;
    const ElementBits bits(*region.type);
    const Range all[] = {{0, region.size()}};
    Index next = 0;  // the reference is one piece, so it packs with no gaps
    for (const Range range : job_.packed != nullptr ? job_.packed->ranges() : all) {
      for (Index i = range.first; i < range.last; ++i, ++next) {
        const auto values = bits.difference(found.element(i), expected.element(next));
        if (!values) continue;
        if (job_.packed != nullptr)
          return fmt::format("the result at index {} is {}", next, *values);
        return fmt::format("{} at index {} is {}",
                           describe_argument(access.position, region.storage),
                           describe_index(region.shape(), i), *values);
      }
    }
    return std::nullopt;
  }

  Job& job_;
  Queue* queue_;
  std::vector<Copy> copies_;
  std::vector<std::size_t> copy_index_;  // one for each access
  std::optional<Copy> returned_;
  Index packed_ = 0;
  std::optional<std::string> thrown_;
};

// The routines that have had their warning.
struct Warned : std::set<CallName> {};

void warn_once(const CallName& name, const std::string& message) {
  if (Global<Warned>()->insert(name).second) fmt::print(stderr, "trine: {}\n", message);
}

}  // namespace

void run_and_compare(Job& job, Mode mode, Queue* queue, FunctionRef<void()> run) {
  const CallName name = CallName::of(job);
  const bool has_results =
      job.returned != nullptr || std::ranges::any_of(job.accesses, &Access::writes);
  if (!has_results || job.shape.size() == 0 || ReferenceRun::is_active() ||
      Global<Warned>()->contains(name)) {
    run();
    return;
  }
  if (queue != nullptr && !job.view_pointers().empty()) {
    warn_once(name, fmt::format(
                        "TRINE_COMPARE: {} is not compared, since it holds a View of device memory",
                        describe(name)));
    run();
    return;
  }
  const Reference reference(job, queue);
  run();
  const std::optional<std::string> difference = reference.first_difference();
  if (!difference) return;
  const std::string message = fmt::format(
      "TRINE_COMPARE: {} differs between {} and one core with the baseline target: {}. {}",
      describe(name), to_string(mode), *difference, usual_causes);
  if (environment().compare == Compare::Throw) throw Error(ErrorCode::DifferentBits, message);
  warn_once(name, message);
}

}  // namespace trine::detail
