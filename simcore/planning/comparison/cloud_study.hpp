#pragma once

#include "simcore/economics/rental.hpp"
#include "simcore/planning/simulation/demand.hpp"
#include "simcore/planning/simulation/services.hpp"

namespace rackcast {

/// The instances that one year's demand needs in one cloud market. Totals are for a full year.
struct CloudYear {
  std::vector<PoolYear> pools;  ///< by offer
  double cores = 0;             ///< the cost of the jobs without GPUs
  double on_demand = 0;         ///< the cost of all jobs at on-demand prices
  double empty_share = 0;       ///< the share of `on_demand` that pays for GPUs that jobs leave unused
  double gpu_hours = 0;         ///< in hours of the reference GPU
};

/// Works out the instance-hours, spot share and concurrency of each offer, if every job starts when it is submitted.
[[nodiscard]] CloudYear measure_cloud_year(const Demand& demand, const std::vector<Baseline>& baselines,
                                           const CloudMarket& market, const Rules& rules);

/// The cost of renting all the work from one provider.
struct CloudStudy {
  CloudMarket market;
  std::vector<CloudYear> years;
  std::vector<RentedService> services;

  std::vector<RentYear> job_rents;  ///< by year; empty until the last year is added

  /// Appends a year. After the horizon's last year, also fills `job_rents` with the cheapest mix of pricing models.
  void add_year(CloudYear next, const Horizon& horizon);
};

}  // namespace rackcast
