#pragma once

#include <memory>

#include "simcore/engine/simgrid_engine.hpp"

namespace rackcast {

/// Runs each task in a forked child, as many at once as there are cores. Children see the parent's memory, so a trace
/// is read once; and they end with the parent. Use it only in a process with a single thread.
class ForkingSimulator : public Simulator {
 public:
  using EngineFactory = std::function<std::unique_ptr<Engine>(const Platform&)>;

  explicit ForkingSimulator(EngineFactory make_engine = make_simgrid_engine) : make_engine_(std::move(make_engine)) {}

  [[nodiscard]] std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) override;

  [[nodiscard]] std::vector<TaskResult> run_apart(const std::vector<ParallelTask>& tasks,
                                                  const Progress& progress) override;

 private:
  [[nodiscard]] std::size_t cores() const;

  EngineFactory make_engine_;
  std::optional<std::size_t> cores_;  // set in a parallel task, which gets only its share of the cores
};

}  // namespace rackcast
