// A whole Script as one job, so that the planner moves its data and follows its faults as it does
// for any call.
#pragma once

#include <memory>
#include <vector>

#include "planner/executor.hpp"
#include "recording/edges.hpp"
#include "recording/script.hpp"

namespace trine::detail {

class GraphJob final : public Job {
 public:
  // For an executor with one device. With `go`, it is the loop of replay_while.
  GraphJob(const Script& script, const Touch* go);
  ~GraphJob();

  [[nodiscard]] const Storage* go() const { return go_.get(); }

  // Returns the number of runs.
  Index replay(Index times);
  // Whether the last replay, which may have thrown, got as far as its first run.
  [[nodiscard]] bool started() const { return started_; }

  void run_on_device(Piece& piece) override;
  // Only a stand-in for a device calls this.
  void run_on_host(Piece& piece) override;
  void collect(Range rows, const void* result) override;

 private:
  void declare(const Touch& touch);
  void declare_scratch();
  [[nodiscard]] std::byte* base_of(const Storage* storage, const Piece& piece) const;
  // Gives `use` the step's job, with `inner` set to run it where the whole job's piece lies.
  void with_step(std::size_t step, const Piece& whole, Piece& inner,
                 FunctionRef<void(Job&)> use) const;
  void build(const Piece& piece);
  void drop_graph();

  const Script& script_;
  const ExecutorState& state_;
  std::shared_ptr<Storage> go_;
  Range go_bytes_;
  std::shared_ptr<Storage> scratch_;
  std::vector<Index> scratch_offsets_;
  EdgeFinder order_;
  std::vector<Access> accesses_;
  std::vector<Placement> placements_;
  std::map<const Storage*, std::size_t> access_of_;

  std::unique_ptr<Graph> graph_;
  std::vector<std::byte*> bases_;  // that the graph was built for
  Fence last_launch_;
  Index runs_ = 0;
  bool started_ = false;
};

}  // namespace trine::detail
