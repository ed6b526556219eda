#pragma once

#include "simcore/economics/rental.hpp"
#include "simcore/planning/simulation/demand.hpp"
#include "simcore/planning/simulation/services.hpp"

namespace rackcast {

/// What the work of one year asks of one market.
struct CloudYear {
  std::vector<PoolYear> pools;  ///< by offer
  double cores = 0;             ///< the rent for jobs without GPUs, in a whole year
  double on_demand = 0;         ///< the rent for all jobs with neither spot nor commitments, in a whole year
  double empty_share = 0;       ///< of that rent, for GPUs that jobs leave unused
  double gpu_hours = 0;         ///< as recorded, in a whole year
};

[[nodiscard]] CloudYear measure_cloud_year(const Demand& demand, const std::vector<Baseline>& baselines,
                                           const CloudMarket& market, const Rules& rules);

/// Renting everything from one provider.
struct CloudStudy {
  CloudMarket market;
  std::vector<CloudYear> years;
  std::vector<RentedService> services;

  std::vector<RentYear> job_rents;  ///< by year, once all the years are there

  void add_year(CloudYear next, const Horizon& horizon);
};

}  // namespace rackcast
