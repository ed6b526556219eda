#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "simcore/scheduling/problem.hpp"

namespace rackcast {

/// The load that a job puts on the uplinks of its leaf switches, and on the links of its nodes.
struct UplinkUse {
  struct Leaf {
    std::uint32_t index = 0;
    std::int32_t flows = 0;
    std::int32_t nodes = 0;  ///< the job's nodes under the leaf, which are its weight there if it has no flows
    BytesPerSecond storage;  ///< its storage traffic through the uplinks
  };
  struct Node {
    std::uint32_t index = 0;
    std::int32_t weight = 0;  ///< proportional to the job's GPUs on the node
    BytesPerSecond nics, storage_port;
  };
  std::vector<Leaf> leaves;  ///< empty if its traffic cannot cause contention
  BytesPerSecond per_flow;   ///< the mean rate of each flow when the job runs at full speed
  double gpus = 0;
  std::vector<Node> nodes;  ///< empty if its traffic cannot cause contention
};

/// The interface to the simulation clock, which advances running jobs. A job's work is its run time without contention;
/// sharing storage or links can make it progress more slowly than that.
class Execution {
 public:
  virtual ~Execution() = default;

  /// Starts a job at the current time. `advance` reports its completion by `ticket`.
  virtual void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks) = 0;
  /// Advances the clock to `until` or to the next job completion, whichever comes first, and returns the new time.
  /// Appends the tickets of the jobs that completed to `done`. Returns `kNever` if `until` is `kNever` and nothing is
  /// running.
  virtual Seconds advance(Seconds until, std::vector<std::uint32_t>& done) = 0;
  /// Returns the GPU time lost so far by jobs whose bottleneck was a NIC or an uplink of the compute fabric.
  [[nodiscard]] virtual Seconds lost_on_uplinks() const = 0;
  /// Stops a running job, and returns the work that it had left. An execution that cannot do so returns nothing; the
  /// replay then takes the job to have run at full speed, and ignores its completion.
  virtual std::optional<Seconds> stop(std::uint32_t /*ticket*/) { return std::nullopt; }
  /// Returns a time before which no running job completes, unless one starts or stops. Until then, the replay need not
  /// advance the clock for scheduling cycles that change nothing.
  [[nodiscard]] virtual Seconds quiet_until() { return -1 * kNever; }
};

/// What happened to a job in a replay.
enum class Fate : std::uint8_t {
  kWaiting,
  kRan,
  kBurst,     ///< sent to the cloud at `Outcome::start`
  kTooLarge,  ///< has no placement option; `Shape::obstacle` says why
  kOverCap,   ///< can never start under the limits of its association or QoS
};

/// The result of a replay for one job. Times are relative to the trace's first submit.
struct Outcome {
  Seconds start;          ///< of its first run
  Seconds end;            ///< of its last run
  std::uint32_t way = 0;  ///< the placement option used, as an index into `Shape::ways`
  Fate fate = Fate::kWaiting;
  std::uint16_t crossing = 0;  ///< the largest number of its flows that left any one leaf switch
  Seconds held;                ///< how long dependencies and throttles delayed it beyond `QueuedJob::ready`

  [[nodiscard]] bool completed() const { return fate == Fate::kRan || fate == Fate::kBurst; }
};

enum class SegmentEnd : std::uint8_t {
  kFinished,
  kRequeued,
  kCancelled,
  kSuspended,
  kNodeFailed,
  kBurst,  ///< the rest of a requeued job ran in the cloud
};

/// One run of a job that was interrupted.
struct Segment {
  JobIndex job = 0;
  std::uint32_t way = 0;
  Seconds ready, start, end;
  Seconds kept;     ///< the part of the job's recorded run time that this run did for good
  Seconds lost;     ///< the time for work that it did in vain
  Seconds restart;  ///< the time that it spent on restarting after a failure
  std::uint16_t crossing = 0;
  SegmentEnd cause = SegmentEnd::kFinished;

  [[nodiscard]] bool was_preempted() const {
    return cause == SegmentEnd::kRequeued || cause == SegmentEnd::kCancelled || cause == SegmentEnd::kSuspended;
  }
};

/// The complete result of a replay.
struct Schedule {
  std::vector<Outcome> outcomes;  ///< in the order of `Problem::jobs`
  std::vector<Segment> segments;  ///< every run of the jobs that were interrupted, in the order of their ends
};

/// A callback that receives the completed fraction of the work, from 0 to 1.
using Progress = std::function<void(double)>;

/// Simulates the scheduler on the problem, and returns one outcome per job in the order of `Problem::jobs`. `seed` sets
/// the phases of the scheduler's timers.
[[nodiscard]] std::vector<Outcome> replay(const Problem& problem, Execution& execution, std::uint64_t seed = 0,
                                          const Progress& progress = {});

/// Works as `replay`, and also returns the runs of the jobs that were preempted or whose node failed.
[[nodiscard]] Schedule replay_in_segments(const Problem& problem, Execution& execution, std::uint64_t seed = 0,
                                          const Progress& progress = {});

/// Counts the jobs that could not run, by reason.
[[nodiscard]] std::map<std::string, std::size_t> unrunnable_jobs(const Problem& problem,
                                                                 const std::vector<Outcome>& outcomes);

}  // namespace rackcast
