#pragma once

#include <memory>

#include "simcore/scheduling/scheduler_state.hpp"
#include "workloads/synthesis/random.hpp"

namespace rackcast {

/// What happened at one moment, before the policy was asked.
struct Events {
  bool arrived = false;
  bool freed = false;  ///< nodes came free, or a job left the queue for the cloud
};

/// Decides which waiting jobs start.
class Policy {
 public:
  virtual ~Policy() = default;

  /// Called once at each moment at which something happens or that it asked for. Returns when to call it next even if
  /// nothing happens, which must be later than now, or `kNever`.
  virtual Seconds schedule(Events events) = 0;
  /// How long a finished job's nodes take to become free.
  [[nodiscard]] virtual Seconds release_delay() const { return {}; }
};

/// The policy that the state's problem names. `random` gives the phases of its timers.
[[nodiscard]] std::unique_ptr<Policy> make_policy(SchedulerState& state, Random& random);

[[nodiscard]] std::unique_ptr<Policy> make_easy_policy(SchedulerState& state);
[[nodiscard]] std::unique_ptr<Policy> make_slurm_policy(SchedulerState& state, Random& random);

/// Starts jobs by priority. One that does not fit closes its partition's nodes to all behind it; one that is over a cap
/// holds up nobody.
class StrictOrder {
 public:
  explicit StrictOrder(SchedulerState& state) : state_(state), all_(state.problem().nodes.size(), true) {}

  /// Returns false where it stopped only because it had looked at `depth` jobs.
  bool run(int depth = INT32_MAX);

 private:
  SchedulerState& state_;
  NodeSet all_;
  NodeSet open_;
};

}  // namespace rackcast
