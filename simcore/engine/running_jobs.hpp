#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "simcore/engine/fair_rates.hpp"
#include "simcore/engine/job_heap.hpp"
#include "simcore/engine/link_loads.hpp"

namespace rackcast {

/// The progress of the running jobs. The public functions are those of `Execution`.
///
/// SimGrid's cost grows with the number of live activities, so jobs are not activities. A job is in one of three
/// places. Jobs at full speed are in one heap. The jobs of a storage stream that has been slowed share a heap and a
/// virtual clock. Only jobs on an oversubscribed link are tracked individually.
class RunningJobs {
 public:
  /// Keeps references to both arguments. Throws std::invalid_argument if the storage has streams but no throughput.
  RunningJobs(const Platform& platform, ResourceSolver& solver);

  void start(std::uint32_t ticket, Seconds work, StorageUse storage, const UplinkUse& uplinks);
  Seconds advance(Seconds until, std::vector<std::uint32_t>& done);
  std::optional<Seconds> stop(std::uint32_t ticket);
  /// Returns when the next job completes, unless one starts or stops before that.
  [[nodiscard]] Seconds next_end();

  [[nodiscard]] Seconds now() const { return now_; }
  [[nodiscard]] Seconds lost_on_fabric() const { return lost_on_fabric_; }

 private:
  struct Stream {
    double share = 0;         ///< of the storage, which one unit of weight asks for
    std::int64_t weight = 0;  ///< of its jobs, other than those that are tracked individually
    bool has_own_clock = false;
    JobHeap jobs;  ///< empty unless it has its own clock
    Seconds lag;   ///< the time that its clock has lost
    double rate = 1;
  };
  /// A job that loads links.
  struct LinkedJob {
    JobEntry entry;
    double gpus = 0;
    std::optional<std::size_t> contender;  ///< its index in `contenders_`
  };
  /// A job on an oversubscribed link.
  struct Contender {
    std::uint32_t linked = 0;
    Seconds work;  ///< remaining, at full speed
    double rate = 1;
    bool waits_for_fabric = false;
  };

  [[nodiscard]] bool is_anything_slowed() const { return !slowed_streams_.empty() || !contenders_.empty(); }
  [[nodiscard]] Seconds end_of(const Stream& stream) const;
  [[nodiscard]] Seconds end_of(const Contender& job) const { return now_ + job.work / job.rate; }
  [[nodiscard]] Stream* own_clock_of(StorageUse storage);
  [[nodiscard]] Seconds work_left(const JobEntry& job);

  void add_links(JobEntry& job, const UplinkUse& uplinks);
  void put_in_heap(JobEntry job, Seconds work);
  void add_storage_load(StorageUse storage, int sign);
  void add_stream_weight(StorageUse storage, std::int64_t sign);
  void remove_loads(const JobEntry& job);
  void remove_contender(std::size_t index);

  void advance_slowed(Seconds next, std::vector<std::uint32_t>& done);
  void rejoin_streams();

  void share();
  void update_contenders();
  void add_storage_claims();
  void set_stream_rate(std::uint32_t index, double rate);

  ResourceSolver& solver_;
  JobHeap at_full_speed_;
  std::vector<Stream> streams_;
  std::vector<std::uint32_t> slowed_streams_;  // those with their own clock
  std::vector<LinkedJob> linked_;
  std::vector<std::uint32_t> spare_linked_;
  std::vector<Contender> contenders_;
  LinkLoads links_;
  FairRates rates_;  // its users are the streams, and then the contenders
  std::vector<JobEntry> ended_;
  std::vector<bool> is_contending_;  // indexed like `linked_`
  double storage_load_ = 0;          // as a share of its capacity
  bool are_rates_stale_ = false;
  int calm_events_ = 0;  // since the storage was last oversubscribed
  std::uint32_t multi_leaf_jobs_ = 0;
  Seconds now_;
  Seconds lost_on_fabric_;
};

}  // namespace rackcast
