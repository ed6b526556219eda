#pragma once

#include "simcore/planning/comparison/cloud/rent_cost.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"

// The work that a fleet leaves to the cloud, priced on the same terms as a renter's.
namespace rackcast {

/// The work that is rented in one period of a fleet. Shares are of all the jobs, weighted by their on-demand price.
struct RentedWork {
  int year = 1;
  double length = 0;  ///< as a share of the part of its year that lies within the horizon
  double burst = 0, rest = 0;
  CostKind kind = CostKind::kCloudBeyondCapacity;  ///< of `rest` and the services
  double burst_tb_months = 0;
  double load = 0;  ///< the offered load of the jobs that stay
  bool has_gpus = true, awaits_delivery = false;
  std::vector<std::size_t> services;  ///< the indices of those that have no GPUs in the fleet
  int staffed_gpus = 0;

  [[nodiscard]] double share() const { return burst + rest; }
};

/// Finds the rented work of each period.
[[nodiscard]] std::vector<RentedWork> rented_work(const CostModel& model, const std::vector<ReplayedPeriod>& periods,
                                                  const std::vector<CandidateYear>& years);

/// What one period's rented work costs at today's prices, after credits and allocations.
struct WorkCost {
  double burst = 0, rest = 0, services = 0, staff = 0;
  double instances = 0;  ///< the part of `burst` and `rest` that pays for instances
};

/// The cost of a fleet's rented work at one provider.
struct CloudWork {
  const CloudStudy* cloud = nullptr;
  std::vector<WorkCost> costs;              ///< by period
  double total = 0;                         ///< with inflation and tax
  double instances = 0, job_instances = 0;  ///< as those of Rent
};

[[nodiscard]] CloudWork price_cloud_work(const CostModel& model, const CloudStudy& cloud,
                                         const std::vector<RentedWork>& work);

/// Returns the cost at the allowed provider where it is lowest.
[[nodiscard]] CloudWork cheapest_cloud_work(const CostModel& model, const std::vector<RentedWork>& work);

void pay_for_cloud_work(const std::vector<RentedWork>& work, const CloudWork& priced, CashFlow& flow);

}  // namespace rackcast
