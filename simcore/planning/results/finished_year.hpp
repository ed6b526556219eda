#pragma once

#include <functional>

#include "simcore/planning/results/result.hpp"

namespace rackcast {

/// What the replays of one year show about one candidate.
struct CandidateInYear {
  std::string name;
  bool is_baseline = false;
  std::optional<std::string> error;  ///< why a simulation failed, in this year or before; the rest is then not set
  double utilization = 0;            ///< of the hardware at the end of the year
  YearResult figures;  ///< as in the final `by_year`, but without money, energy and the cloud's share of the work
};

/// One year of a comparison that is still running. It has no costs and no ranks, because those need every year.
struct FinishedYear {
  int year = 1, years = 1;
  std::vector<CandidateInYear> candidates;  ///< the baseline, if there is one, and then the plan's candidates
};

/// Receives each year, in order, as soon as all its replays have ended.
using YearListener = std::function<void(const FinishedYear&)>;

}  // namespace rackcast
