#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "simcore/scheduling/config.hpp"
#include "simcore/scheduling/node_set.hpp"
#include "workloads/trace.hpp"

namespace rackcast {

using JobIndex = std::uint32_t;

/// Whole numbers, so that what is taken and given back always adds up. A GPU divides into sevenths, for MIG, and into
/// thousandths.
struct Resources {
  static constexpr std::int64_t kGpu = 7000;
  static constexpr std::int64_t kCore = 1000;

  std::int64_t gpu = 0;
  std::int64_t cpu = 0;
  std::int64_t memory_mib = 0;

  [[nodiscard]] static Resources of(double gpus, double cores, double mib);
  [[nodiscard]] double gpus() const { return static_cast<double>(gpu) / kGpu; }
  [[nodiscard]] double cores() const { return static_cast<double>(cpu) / kCore; }
  [[nodiscard]] bool covers(const Resources& need) const {
    return gpu >= need.gpu && cpu >= need.cpu && memory_mib >= need.memory_mib;
  }

  Resources& operator+=(const Resources& r) { return *this = {gpu + r.gpu, cpu + r.cpu, memory_mib + r.memory_mib}; }
  Resources& operator-=(const Resources& r) { return *this += r * -1; }
  Resources operator*(std::int64_t times) const { return {gpu * times, cpu * times, memory_mib * times}; }
  auto operator<=>(const Resources&) const = default;
};

/// The piece of a job that one node must be able to hold, and the nodes on which it may.
struct Piece {
  Resources size;
  bool one_per_node = true;
  std::uint32_t pool = 0;

  /// How many such pieces go into `room`.
  [[nodiscard]] std::int64_t count_in(const Resources& room) const {
    if (!room.covers(size)) return 0;
    if (one_per_node) return 1;
    // Many processors divide 32 bits several times faster than 64.
    const auto times = [](std::int64_t whole, std::int64_t part) -> std::int64_t {
      return whole <= UINT32_MAX ? static_cast<std::uint32_t>(whole) / static_cast<std::uint32_t>(part) : whole / part;
    };
    std::int64_t count = INT32_MAX;
    if (size.gpu > 0) count = times(room.gpu, size.gpu);
    if (size.cpu > 0) count = std::min(count, times(room.cpu, size.cpu));
    if (size.memory_mib > 0) count = std::min(count, times(room.memory_mib, size.memory_mib));
    return count;
  }
  auto operator<=>(const Piece&) const = default;
};

/// A job's draw on the shared storage.
struct StorageUse {
  std::uint32_t stream = 0;  ///< jobs of one stream draw the same for each unit of weight, and so slow down alike
  std::int32_t weight = 0;   ///< 0 for no draw
};

/// How a job that spans nodes runs where it was placed.
struct Pace {
  double time_scale = 1;
  BytesPerSecond per_flow;  ///< on the uplinks; 0 where no number of such flows could fill one
};

/// Nodes that fail at random. A job on one starts again from its last checkpoint.
struct Failures {
  double per_node_second = 0;
  Seconds restart;
  std::uint64_t seed = 1;
};

/// One way to run a job.
struct Request {
  std::uint32_t piece = 0;
  std::int64_t pieces = 1;
  std::int64_t short_pieces = 0;  ///< take one GPU fewer, where GPUs do not divide evenly among nodes
  Resources total;
  double time_scale = 1;  ///< run time here over recorded run time
  StorageUse storage;
  std::vector<Pace> paces;  ///< by crossing; none where placement makes no difference
  Seconds checkpoint_interval = kNever;
  // For whoever reads the schedule.
  std::uint32_t group = 0;
  double network_share = 0;  ///< of `time_scale`, spent waiting for traffic
};

/// What jobs that ask for the same have in common.
struct Shape {
  std::vector<Request> ways;  ///< the best first; none where the job can never run here
  std::uint32_t blocks = 0;   ///< the pool that such a job holds up when it is first in the queue
  std::string obstacle;       ///< why there is no way
  double rent_per_hour = 0;   ///< in the cloud, for each hour of recorded run time
  double cloud_time_scale = 1;
};

/// Whose a job is, as far as priorities and caps care.
struct Owner {
  std::string account, user, qos, partition, gpu_type;

  auto operator<=>(const Owner&) const = default;
};

/// Jobs of one shape and one owner. They never overtake each other in priority.
struct Lane {
  std::uint32_t shape = 0;
  std::uint32_t owner = 0;
};

struct QueuedJob {
  Seconds ready;  ///< from the trace's first submit
  Seconds runtime;
  Seconds limit;
  std::uint32_t lane = 0;
  JobIndex source = 0;  ///< its index in the trace
};

struct Bursting {
  Seconds after;  ///< a job has waited so long
  std::optional<double> monthly_cap;
  std::vector<bool> permitted;  ///< for each of the trace's jobs; empty for all
};

/// A replay with nothing left to look up: the machine, the jobs and the rules.
struct Problem {
  std::vector<Resources> nodes;
  std::vector<NodeSet> pools;
  std::vector<Piece> pieces;
  std::vector<Shape> shapes;
  std::vector<Owner> owners;
  std::vector<Lane> lanes;
  std::vector<QueuedJob> jobs;  ///< by `ready`
  SchedulerConfig config;
  std::optional<Bursting> burst;
  std::vector<std::uint32_t> leaf_of_node;  ///< needed where a request has paces
  std::optional<Failures> failures;

  [[nodiscard]] const Shape& shape_of(JobIndex job) const { return shapes[lanes[jobs[job].lane].shape]; }
  [[nodiscard]] Resources capacity() const;
};

class ProblemBuilder {
 public:
  ProblemBuilder(std::vector<Resources> nodes, const SchedulerConfig& config);

  std::uint32_t pool(const NodeSet& nodes);
  /// `total` split evenly over exactly `nodes` nodes or, with no count, into single GPUs or cores that go anywhere.
  /// Nothing where the pool could not hold it even when empty.
  [[nodiscard]] std::optional<Request> request(const Resources& total, std::optional<int> nodes, std::uint32_t pool);
  /// Why `request` gave nothing, in words that many jobs can share.
  [[nodiscard]] std::string obstacle(const Resources& total, std::optional<int> nodes, std::uint32_t pool) const;
  std::uint32_t add_shape(Shape shape);

  /// Queues the trace's first `shape_of_job.size()` jobs.
  [[nodiscard]] Problem finish(const Trace& trace, const std::vector<std::uint32_t>& shape_of_job) &&;

 private:
  Problem problem_;
  std::map<Piece, std::pair<std::uint32_t, std::int64_t>> pieces_;  // its index, and how many the empty pool holds
};

}  // namespace rackcast
