#pragma once

#include "simcore/performance/network.hpp"
#include "workloads/job_class.hpp"

namespace rackcast {

/// Where a job runs.
struct Layout {
  const Gpu* gpu = nullptr;
  std::size_t network = 0;
  double gpus = 1;  ///< below 1 for a slice
  int nodes = 1;
  int spread = 1;  ///< GPUs that share the work of one recorded GPU, because that work does not fit in one
};

/// One step of a job's class. The ratio of two layouts' totals is the ratio of the job's run times on them.
struct StepTime {
  Seconds compute;
  Seconds total;  ///< with the communication that compute does not hide
};

class SpeedModel {
 public:
  SpeedModel(const Catalog& catalog, const JobClasses& classes);

  /// Compute time on `share` of one GPU, over that on the reference GPU. Each part of the class's time scales with
  /// the part of the GPU that bounds it, as in Amdahl's law.
  [[nodiscard]] double slowdown(const JobClass& job_class, const Gpu& gpu, double share = 1) const;

  [[nodiscard]] StepTime step(const JobClass& job_class, const Layout& layout, Collectives& collectives) const;

 private:
  [[nodiscard]] double tensor_tflops(const Gpu& gpu) const;

  const Gpu& reference_;
  double matmul_share_;
};

/// The GPU memory that a job is taken to need on each GPU: its class's figure, but no more than it had when recorded.
[[nodiscard]] double vram_needed_gb(const JobClass& job_class, const Gpu& recorded, double recorded_gpus);

}  // namespace rackcast
