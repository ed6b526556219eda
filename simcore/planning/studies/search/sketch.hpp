#pragma once

#include "simcore/planning/comparison/study.hpp"

namespace rackcast {

/// What can be said of a design with no replay, in a fraction of a millisecond.
struct Sketch {
  bool buildable = false;  ///< in this room, whatever the budget, its kW and its number of racks
  bool fits_work = false;  ///< every job and service has a way to run on it
  int nodes = 0, gpus = 0, racks = 0;
  double due = 0;  ///< for the purchase, with tax
  double kw = 0;
  double least_vram_gb = 0;  ///< among the GPUs to buy
  double capacity = 0;       ///< the most that a replay could give
  double load = 0;           ///< today's work against that
  double tco = 0;            ///< an estimate
};

/// A comparison's figures where work flows like water, with no jobs to pack.
class Sketcher {
 public:
  /// The study must have priced the clouds for all years.
  explicit Sketcher(const Study& study);

  [[nodiscard]] Sketch sketch(const Candidate& candidate) const;
  /// Side by side.
  [[nodiscard]] std::vector<Sketch> sketch(const std::vector<Candidate>& candidates) const;
  /// Only what needs no look at the work.
  [[nodiscard]] Sketch measure(const Candidate& candidate) const;

  /// The forecast with the years that it lacks scaled from its first.
  [[nodiscard]] CandidateForecast extend(CandidateForecast forecast) const;

 private:
  [[nodiscard]] double burst_share(const Candidate& candidate, double capacity, double factor) const;

  const Study& study_;
  Demand kinds_only_;
  double yearly_gpu_hours_, rent_ = 0;
};

}  // namespace rackcast
