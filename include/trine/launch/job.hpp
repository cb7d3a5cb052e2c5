// The boundary between the verbs, which know the types, and the planner, which does not.
#pragma once

#include <cstddef>
#include <span>

#include <trine/core/executor.hpp>
#include <trine/core/guard.hpp>
#include <trine/core/shape.hpp>
#include <trine/core/type_info.hpp>
#include <trine/data/region.hpp>

namespace trine::detail {

class Packing;

// Some rows of a call, with its data in place. A piece has at least one element. Past 80 bytes,
// g++ would clear this with an instruction that adds a quarter to a small call's time.
struct Piece {
  Range rows;                             // along the call's first axis
  const Placement* placements = nullptr;  // one for each access
  bool alone = true;                      // whether it is the call's only piece
  short launches = 0;                     // a device piece counts its kernels here
  int threads = 1;                        // that a host piece may use

  // The rest is for a device piece.
  Stream stream = nullptr;
  void* scratch = nullptr;  // Job::scratch_bytes of device memory, aligned to 256 and not cleared
  void* outcome = nullptr;  // the Outcome access's first element, if the piece is to write it
  void* result = nullptr;   // otherwise Job::result_bytes of pinned host memory, for Job::collect
  Fault* fault = nullptr;   // set if Job::may_fault
  unsigned* arrivals = nullptr;  // a device word that is zero, and must be left so
};

enum class Cutting {
  Anywhere,   // on any row; pieces run in any order, on devices and on the host at once
  InOrder,    // on any row; a piece starts when the one before has run and been collected
  OneMemory,  // on any row, but all pieces run on one device
  Never,
};

// What lets the planner cut a sort that does not fit the device.
class SortInRuns {
 public:
  // From now on a piece starts at a multiple of `length`, and sorts each such run by itself.
  virtual void set_run_length(Index length) = 0;
  // Merges the sorted runs, on the host. The piece is the whole call.
  virtual void merge_runs(const Piece& piece) = 0;

 protected:
  ~SortInRuns() = default;
};

// One call of a verb. The planner calls it from the caller's thread alone.
class Job {
 public:
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;

  virtual void run_on_host(Piece& piece) = 0;

  // Runs the piece on the host, but leaves Piece::outcome or Piece::result as a device would, and
  // the job as it was. A job whose run_on_host changes the job overrides this. The outcome of a
  // job that sets `packed` is how many elements it packed.
  virtual void rehearse(Piece& piece);

  // Called first if `surveys_device`, with the executor's first device current. For a job whose
  // scratch_bytes depend on the device.
  virtual void survey_device(Stream /*stream*/) {}

  // Queues the piece on its stream, with its device current.
  virtual void run_on_device(Piece& /*piece*/) {}
  [[nodiscard]] virtual std::size_t scratch_bytes(Range /*rows*/) const { return 0; }

  // Receives what a device piece left in Piece::result.
  virtual void collect(Range /*rows*/, const void* /*result*/) {}

  // Writes the Outcome access in host memory after the last piece, even if there was none. It is
  // not called if a device piece was given Piece::outcome. The access must be contiguous.
  virtual void conclude(void* /*outcome*/) {}

  // Null if it has none.
  [[nodiscard]] const Access* guide_of(const Access& access) const {
    return access.is_guided() ? &accesses[static_cast<std::size_t>(access.guide)] : nullptr;
  }

  // Where the first few Views in the routine and its plain values point. A device must be able to
  // read them.
  [[nodiscard]] std::span<const void* const> view_pointers() const { return {views_, view_count_}; }
  void add_view(const void* data) {
    if (data != nullptr && view_count_ < std::size(views_)) views_[view_count_++] = data;
  }

  const char* verb;
  const char* routine_type = nullptr;   // the routine_name of the routine, if there is one
  const char* operator_type = nullptr;  // and of the operator or comparison
  const void* identity = verb;          // the same for calls that are likely to cost the same
  Shape shape;
  std::span<Access> accesses;
  std::span<Placement> placements;  // room for the planner, one for each access
  Cutting cutting = Cutting::Anywhere;
  Index row_multiple = 1;  // cuts fall on multiples of this
  std::size_t result_bytes = 0;
  bool result_is_carry = false;  // only a later piece needs it, so a lone piece has none
  bool surveys_device = false;
  bool has_strided_data = false;
  bool may_fault = false;                 // whether a kernel may report bad data to a Guard
  const ElementType* returned = nullptr;  // of what conclude gives, if the verb returns it
  const Packing* packed = nullptr;  // which positions of the outputs hold results, if not all do
  SortInRuns* sort = nullptr;
  std::size_t stack_bytes = 16 << 10;     // without which a thread is not to run it
  const char* device_obstacle = nullptr;  // why run_on_device cannot work, if it cannot

 protected:
  explicit Job(const char* name) : verb(name) {}
  ~Job() = default;

 private:
  std::size_t view_count_ = 0;
  const void* views_[8];
};

// Puts a job's member back as it was when a rehearsal ends.
template <class State>
class Restore {
 public:
  explicit Restore(State& state) : state_(state), saved_(state) {}
  Restore(const Restore&) = delete;
  Restore& operator=(const Restore&) = delete;
  ~Restore() { state_ = static_cast<State&&>(saved_); }

  [[nodiscard]] const State& saved() const { return saved_; }

 private:
  State& state_;
  State saved_;
};

// Puts the axes of the shape and of every Own access in the order in which the data lies.
void order_axes(Job& job);

// Checks the job, cuts it into pieces, moves what they need and runs them. Returns when nothing
// more is needed from the host, which for a job with a result means when it has been collected.
// Throws in the body of a recording, where `submit` is the way to run a job.
void run(Where where, Job& job);

}  // namespace trine::detail
