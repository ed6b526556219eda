#pragma once

#include "simcore/planning/comparison/evaluation.hpp"

namespace rackcast {

/// A design's approximate figures, computed without a replay in a fraction of a millisecond.
struct Sketch {
  bool buildable = false;  ///< it breaks no limit other than the budget, the room power or the rack count
  bool fits_work = false;  ///< every job and service can be placed on it
  int nodes = 0, gpus = 0, racks = 0;
  double due = 0;            ///< the capital cost, with tax
  double kw = 0;             ///< nameplate power
  double least_vram_gb = 0;  ///< the smallest memory among the GPUs to buy
  double capacity = 0;       ///< an upper bound on throughput, in GPU-hours of the recorded GPU per year
  double load = 0;           ///< today's demand divided by that capacity
  double tco = 0;            ///< an estimate
};

/// Approximates a comparison's figures with a fluid model, in which work is divisible and no jobs need packing.
class Sketcher {
 public:
  /// The evaluation must have priced the cloud for every year, and must outlive the sketcher.
  explicit Sketcher(const Evaluation& evaluation);

  /// Estimates all figures of one candidate.
  [[nodiscard]] Sketch sketch(const Candidate& candidate) const;
  /// Estimates the candidates in parallel. Results keep their order.
  [[nodiscard]] std::vector<Sketch> sketch(const std::vector<Candidate>& candidates) const;
  /// Computes only the figures that do not depend on the workload: size, capital cost, power and racks.
  [[nodiscard]] Sketch measure(const Candidate& candidate) const;

  /// Completes a forecast by scaling its first year to each missing year.
  [[nodiscard]] CandidateForecast extend(CandidateForecast forecast) const;

 private:
  /// Returns the share of the work that would wait longer than the burst rule allows, at `factor` times today's demand.
  [[nodiscard]] double burst_share(const Candidate& candidate, double capacity, double factor) const;

  const Evaluation& evaluation_;
  Demand kinds_only_;  // the demand without its individual jobs
  double yearly_gpu_hours_, rent_ = 0;
};

}  // namespace rackcast
