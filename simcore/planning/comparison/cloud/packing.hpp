#pragma once

#include "simcore/economics/instance_pool.hpp"
#include "simcore/planning/comparison/cloud/cloud_study.hpp"

// Packs the jobs of a trace on to cloud instances, each when it is submitted.
namespace rackcast {

/// The use of each offer by the jobs of a trace.
struct PackedJobs {
  std::vector<PoolUse> pools;
  std::size_t delayed = 0;  ///< the jobs that waited for an instance to start

  /// Returns the cost at on-demand prices.
  [[nodiscard]] double cost_at(const CloudMarket& market) const;
};

/// Returns the GPUs that a job pays for. A baseline that a caller has built may give only whole instances.
[[nodiscard]] int paid_slots(const Baseline& baseline, const CloudOffer& offer);

[[nodiscard]] PackedJobs pack_jobs(const Demand& demand, const std::vector<Baseline>& baselines,
                                   const CloudMarket& market);

/// The offer that each kind of job rents in one market.
struct MarketChoice {
  const CloudMarket* market = nullptr;
  std::vector<Baseline> baselines;
};

/// Packs the jobs in each market. Prices have no part in that, so the packings of a large trace are kept in `cache`,
/// and serve every plan with the same jobs and instances.
[[nodiscard]] std::vector<PackedJobs> pack_in_markets(const Demand& demand, const std::vector<MarketChoice>& choices,
                                                      const std::optional<std::filesystem::path>& cache);

/// Works as `CloudStudy::measure`, for jobs that are already packed.
[[nodiscard]] CloudYear measure_packed(const CloudStudy& cloud, PackedJobs packed, const Demand& demand,
                                       const std::vector<Baseline>& baselines, const Rules& rules);

}  // namespace rackcast
