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

/// The storage that running jobs share. When they ask for more than it gives, each unit of weight gets equal bytes, up
/// to what it asks for (max-min fairness), and a job runs at the share of its demand that it gets.
struct SharedStorage {
  BytesPerSecond capacity;
  std::vector<BytesPerSecond> streams;  ///< the demand of one unit of weight in each stream
};

/// All that an engine must know before it starts.
struct Platform {
  std::vector<Network> networks;
  SharedStorage storage;
  std::vector<BytesPerSecond> uplinks;  ///< by leaf; shared as the storage is, with a weight for each flow
};

/// Times collectives first, and then carries one replay.
class Engine : public Flows, public Execution {};

/// A simulation whose answer travels as bytes, since it runs in a process of its own.
struct Task {
  Platform platform;
  std::function<std::string(Engine&, const Progress&)> work;
};

struct TaskResult {
  std::string bytes;
  std::optional<std::string> error;  ///< why there are none
};

class Simulator;

/// Work that starts simulations of its own, or needs none.
using ParallelTask = std::function<std::string(Simulator&)>;
using Errand [[deprecated("use ParallelTask")]] = ParallelTask;

class Simulator {
 public:
  virtual ~Simulator() = default;

  std::optional<std::filesystem::path> cache;  ///< a folder in which comparisons keep their replays, to use again

  /// One result for each task, in order. A task that throws or crashes does not disturb the others.
  [[nodiscard]] virtual std::vector<TaskResult> run(const std::vector<Task>& tasks, const Progress& progress) = 0;

  /// Runs the tasks in parallel where that is possible. Results keep their order, and failures are isolated as in
  /// `run`.
  [[nodiscard]] std::vector<TaskResult> run_parallel(const std::vector<ParallelTask>& tasks, const Progress& progress) {
    return run_apart(tasks, progress);
  }

  /// Implements `run_parallel`. It keeps its released name, because existing simulators override it.
  [[nodiscard]] virtual std::vector<TaskResult> run_apart(const std::vector<ParallelTask>& tasks,
                                                          const Progress& progress) = 0;

  /// The bytes of a task that nothing can go on without. Throws std::runtime_error where it fails.
  [[nodiscard]] std::string run_one(Task task, const Progress& progress = {}) {
    TaskResult result = std::move(run({std::move(task)}, progress).front());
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

/// Reports one stage of a longer job, as the part from `from` to `to` of the whole.
[[nodiscard]] inline Progress stage(const Progress& whole, double from, double to) {
  return [=](double share) {
    if (whole) whole(from + share * (to - from));
  };
}

}  // namespace rackcast
