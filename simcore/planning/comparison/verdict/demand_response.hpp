#pragma once

#include <functional>

#include "simcore/planning/comparison/cloud/cloud_work.hpp"

// How the costs of owning and of renting change with the demand, without another replay.
namespace rackcast {

/// A demand other than the plan's.
struct ScaledDemand {
  double factor = 1;  ///< on the demand of every year
  double growth = 0;  ///< added to the yearly growth
  /// Whether to follow the change in the cloud price per hour of work. That takes time, and matters for large changes.
  bool follows_curve = false;
};

/// What a fleet's cost depends on in each of its periods.
struct FleetUse {
  const std::vector<RentedWork>& work;
  const CloudWork& cloud;
  std::vector<double> energy;  ///< the cost of the energy that jobs add, with inflation and tax
};

/// Returns a year's work at this demand, as a multiple of the plan's.
[[nodiscard]] double work_factor(const Plan& plan, const ScaledDemand& demand, int year);

/// Returns the share of the jobs that a fleet rents if there is `work` times as much of them.
[[nodiscard]] double rented_share(const RentedWork& period, double work);

/// Returns by how much renting all the work from the cheapest provider costs more at this demand.
[[nodiscard]] double extra_rent(const CostModel& model, const ScaledDemand& demand);

/// Returns by how much a fleet costs more at this demand: in energy, and in the work that it leaves to the cloud.
[[nodiscard]] double extra_owning_cost(const CostModel& model, const FleetUse& use, const ScaledDemand& demand);

/// Returns the factor on the demand, nearest to 1 and at most `highest`, at which `excess` changes its sign. That is
/// the cost of owning less that of renting, which falls as the demand grows.
[[nodiscard]] std::optional<double> break_even_factor(const std::function<double(double)>& excess, double highest);

/// Returns the swings that every option has. `extra` gives its extra cost at another demand. `instances` and
/// `job_instances` are as in Rent, and `time_factor` is that of its provider.
[[nodiscard]] CostSwings cloud_swings(const UncertaintySpec& spreads,
                                      const std::function<double(const ScaledDemand&)>& extra, double instances,
                                      double job_instances, double time_factor);

}  // namespace rackcast
