// Turns a body into a Script, and refuses what a replay could not repeat.
#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <trine/data/watch.hpp>

#include "planner/repacking.hpp"
#include "planner/steps.hpp"
#include "recording/script.hpp"
#include "runtime/message.hpp"
#include "runtime/profile.hpp"

namespace trine::detail {
namespace {

class Recorder final : public Interceptor {
 public:
  explicit Recorder(Where where) : where_(where) {}

  void take(Where where, Job& job, Save save) override {
    if (!ExecutorAccess::are_same(where, where_)) {
      raise(ErrorCode::InvalidArgument,
            "record: {} uses another mode or executor than the recording; pass every call the "
            "`where` that record was given",
            job.verb);
    }
    admit_for_later(where, job);
    Step step{
        std::unique_ptr<SavedCall>(save()), {}, !job.view_pointers().empty(), current_label()};
    if (!step.call) {
      raise(ErrorCode::InvalidArgument,
            "record: {} cannot be kept, since its routine or operator is not trivially copyable; "
            "pass the data that it owns as whole(x)",
            describe(CallName::of(job)));
    }
    for (const Access& access : job.accesses) {
      if (access.region.size() == 0) continue;
      if (access.region.storage == nullptr && !access.region.on_device) {
        why_no_graph_ = fmt::format("argument {} of {} is a host range", access.position, job.verb);
        continue;
      }
      if (needs_packed_copy(job, access, true))
        why_no_graph_ = fmt::format("argument {} of {} must be packed", access.position, job.verb);
      if (access.reach == Reach::Outcome && job.shape.size() == 0)
        why_no_graph_ = fmt::format("{} has no elements, so the host gives its result", job.verb);
      use(step.touches.emplace_back(Touch::of(job, access)));
    }
    may_fault_ = may_fault_ || job.may_fault;
    bytes_reached_ += bytes_reached_by(job);
    steps_.push_back(std::move(step));
  }

  void note_made(const std::shared_ptr<Storage>& storage) { made_.insert(storage); }

  void note_changing(std::shared_ptr<Storage>& storage, Shape& shape) {
    moved_.try_emplace(&storage, MovedArray{storage, shape, storage, shape});
  }

  void note_gone(const std::shared_ptr<Storage>& storage) { moved_.erase(&storage); }

  void refuse_swapped_arrays() const {
    for (const auto& [key, array] : moved_) {
      const auto& old = array.old_storage;
      if (array.storage == old || !used_.contains(old) || made_.contains(old)) continue;
      raise(ErrorCode::InvalidArgument,
            "record: the body leaves {} swapped or replaced, which a replay cannot repeat; record "
            "two steps that swap it back, or copy into it",
            describe(old.get()));
    }
  }

  void put_arrays_back() {
    for (auto& [key, array] : moved_) {
      array.storage = array.old_storage;
      array.shape = array.old_shape;
    }
  }

  Script finish() {
    return {ExecutorAccess::keep(where_), std::move(steps_), {used_.begin(), used_.end()},
            std::move(why_no_graph_),     may_fault_,        bytes_reached_};
  }

 private:
  // An Array's members, and what they held before the body first changed them.
  struct MovedArray {
    std::shared_ptr<Storage>& storage;
    Shape& shape;
    std::shared_ptr<Storage> old_storage;
    Shape old_shape;
  };

  // An Array made in the body reads as zeros in every run.
  void use(const Touch& touch) {
    if (touch.storage == nullptr) return;
    const auto [storage, is_first] = used_.insert(touch.storage->shared_from_this());
    const Range all{0, touch.storage->bytes()};
    if (is_first && made_.contains(*storage) && !(touch.overwrites && touch.bytes == all))
      steps_.push_back({zeroing_of(*touch.storage), {{touch.storage, all, true, true}}});
  }

  Where where_;
  std::vector<Step> steps_;
  std::set<std::shared_ptr<Storage>> made_;
  std::set<std::shared_ptr<Storage>> used_;
  std::map<const void*, MovedArray> moved_;
  std::string why_no_graph_;
  bool may_fault_ = false;
  Index bytes_reached_ = 0;
};

thread_local Recorder* recorder = nullptr;

}  // namespace

void note_new_storage(const std::shared_ptr<Storage>& storage) {
  if (recorder != nullptr) recorder->note_made(storage);
}

void note_array_changing(std::shared_ptr<Storage>& storage, Shape& shape) noexcept {
  if (recorder != nullptr) recorder->note_changing(storage, shape);
}

void note_array_gone(const std::shared_ptr<Storage>& storage) noexcept {
  if (recorder != nullptr) recorder->note_gone(storage);
}

void refuse_while_recording(const char* action, const char* instead) {
  if (recorder == nullptr) return;
  raise(ErrorCode::InvalidArgument, "record: the body {}, which a replay cannot repeat; {}", action,
        instead);
}

Script write_script(Where where, FunctionRef<void()> body) {
  refuse_while_recording("calls record", "make that recording first, and replay it in the body");
  Recorder writer(where);
  const Intercepting scope(&writer);
  const std::unique_ptr<Recorder, decltype([](Recorder* /*done*/) { recorder = nullptr; })> current(
      recorder = &writer);
  try {
    body();
    writer.refuse_swapped_arrays();
    return writer.finish();
  } catch (...) {
    writer.put_arrays_back();
    throw;
  }
}

}  // namespace trine::detail
