#pragma once

#include <array>

#include "simcore/performance/collectives.hpp"
#include "workloads/models/job_class.hpp"

namespace rackcast {

/// Where a job runs.
struct Layout {
  const Gpu* gpu = nullptr;
  std::size_t network = 0;
  double gpus = 1;  ///< below 1 for a slice
  int nodes = 1;
  double spread = 1;  ///< GPUs for each recorded one: more where its memory needs them, fewer where they are faster
  std::optional<int> crossing;
};

/// One step of a job's class. The ratio of two layouts' totals is the ratio of the job's run times on them.
struct StepTime {
  Seconds compute;
  Seconds traffic;
  Seconds total;  ///< with the traffic that compute does not hide
};

class SpeedModel {
 public:
  SpeedModel(const Catalog& catalog, const JobClasses& classes);

  /// How much longer than the reference GPU this one takes for tensor, FP32, FP64 and memory-bound work.
  [[nodiscard]] std::array<double, 4> part_slowdowns(const Gpu& gpu) const;
  /// Compute time on `share` of one GPU, over that on the reference GPU. Each part of the class's time scales with
  /// the part of the GPU that bounds it, as in Amdahl's law.
  [[nodiscard]] double slowdown(const JobClass& job_class, const Gpu& gpu, double share = 1) const;

  [[nodiscard]] StepTime step(const JobClass& job_class, const Layout& layout, Flows& flows) const;

 private:
  const Gpu& reference_;
  const Rules& rules_;
};

/// The GPU memory that a job is taken to need on each GPU: its class's figure, but no more than it had when recorded.
[[nodiscard]] double vram_needed_gb(const JobClass& job_class, const Gpu& recorded, double recorded_gpus);

}  // namespace rackcast
