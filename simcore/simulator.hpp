#pragma once

#include <cstring>
#include <filesystem>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "hardware_db/support/large.hpp"
#include "simcore/performance/network.hpp"
#include "simcore/scheduling/replay.hpp"

namespace rackcast {

/// The storage that running jobs share. When their demand exceeds its throughput, it is divided by weighted max-min
/// fairness, and each job runs at the fraction of its demand that it gets.
struct SharedStorage {
  BytesPerSecond capacity;
  std::vector<BytesPerSecond> streams;  ///< the demand of one unit of weight in each stream
};

/// The bandwidth of a node's links, which the jobs on it share like the storage, with a weight per GPU.
struct NodeLinks {
  BytesPerSecond nics;          ///< all of its NICs on the compute fabric
  BytesPerSecond storage_port;  ///< the most that shared storage can deliver to it
};

/// Describes the networks and the storage that an engine simulates.
struct Platform {
  std::vector<Network> networks;
  SharedStorage storage;
  std::vector<BytesPerSecond> uplinks;  ///< for each leaf switch; shared like the storage, with a weight per flow
  std::vector<NodeLinks> nodes;         ///< for each GPU node, in the order of `Problem::nodes`
};

/// A simulation engine. It times collectives first, and then executes the jobs of one replay.
class Engine : public Flows, public Execution {};

/// One simulation. It returns its result as bytes, because it runs in a separate process.
struct Task {
  Platform platform;
  std::function<std::string(Engine&, const Progress&)> work;
};

struct TaskResult {
  std::string bytes;
  std::optional<std::string> error;  ///< why the task has no result
  bool was_killed = false;           ///< a signal ended the task, so the same input may succeed on another try
};

/// Reports a simulation that a signal ended.
class SimulationKilled : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Simulator;

/// Work that can run in parallel with other work, and may start simulations of its own.
using ParallelTask = std::function<std::string(Simulator&)>;
using Errand [[deprecated("use ParallelTask")]] = ParallelTask;

/// Runs simulations. The models see only this interface, so that only the command line has to link SimGrid.
class Simulator {
 public:
  virtual ~Simulator() = default;

  std::optional<std::filesystem::path> cache;  ///< the folder in which replays are cached, if any

  /// Returns one result per task, in order. A task that throws or crashes does not affect the others.
  [[nodiscard]] virtual std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) = 0;

  /// Runs the tasks in parallel where that is possible. Results keep their order, and failures are isolated as in
  /// `run`.
  [[nodiscard]] std::vector<TaskResult> run_parallel(const std::vector<ParallelTask>& tasks, const Progress& progress) {
    return run_apart(tasks, progress);
  }

  /// Implements `run_parallel`. It keeps its released name, because existing simulators override it.
  [[nodiscard]] virtual std::vector<TaskResult> run_apart(const std::vector<ParallelTask>& tasks,
                                                          const Progress& progress) = 0;

  /// Runs one task and returns its result. Throws std::runtime_error if it fails.
  [[nodiscard]] std::string run_one(Task task, const Progress& progress = {}) {
    TaskResult result = std::move(run({std::move(task)}, progress).front());
    if (result.was_killed) throw SimulationKilled(result.error.value_or(""));
    if (result.error) throw std::runtime_error(*result.error);
    return std::move(result.bytes);
  }
};

template <typename Plain>
  requires std::is_trivially_copyable_v<Plain>
[[nodiscard]] std::string to_bytes(const std::vector<Plain>& items) {
  std::string bytes;
  reserve_large(bytes, items.size() * sizeof(Plain));
  if (!items.empty()) bytes.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Plain));
  return bytes;
}

template <typename Plain>
  requires std::is_trivially_copyable_v<Plain>
[[nodiscard]] std::vector<Plain> from_bytes(const std::string& bytes) {
  std::vector<Plain> items;
  reserve_large(items, bytes.size() / sizeof(Plain));
  items.resize(bytes.size() / sizeof(Plain));
  if (!items.empty()) std::memcpy(static_cast<void*>(items.data()), bytes.data(), items.size() * sizeof(Plain));
  return items;
}

/// Returns a progress callback for one stage of a longer task, which spans the fractions `from` to `to` of `whole`.
[[nodiscard]] inline Progress stage(const Progress& whole, double from, double to) {
  return [=](double share) {
    if (whole) whole(from + share * (to - from));
  };
}

}  // namespace rackcast
