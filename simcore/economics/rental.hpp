#pragma once

#include <vector>

#include "hardware_db/catalog/catalog.hpp"
#include "hardware_db/support/units.hpp"
#include "simcore/economics/cash_flow.hpp"

namespace rackcast {

/// The use of one kind of instance in one year, with no job waiting.
struct PoolYear {
  double hours = 0;            ///< in a whole year
  std::vector<double> layers;  ///< the share of the year in which at least 1, 2, ... instances run
  double spot_share = 0;       ///< of the hours without a commitment
  double spot_stretch = 1;     ///< hours on spot capacity for each hour of work, with what interruptions cost
};

/// At today's prices, before tax.
struct RentYear {
  double on_demand = 0, spot = 0, committed = 0;

  [[nodiscard]] double total() const { return on_demand + spot + committed; }
};

/// The cheapest way to pay for a pool, for each year of the horizon. An instance is committed to, for one year or for
/// three, where it is busy enough. A term is owed in full, and what of it lies beyond the horizon falls in the last
/// year.
[[nodiscard]] std::vector<RentYear> cheapest_mix(const CloudOffer& offer, const std::vector<PoolYear>& years,
                                                 const Horizon& horizon);

/// The time that work takes with interruptions at `rate` a second, over the time without. After Daly, "A higher order
/// estimate of the optimum checkpoint interval".
[[nodiscard]] double interruption_stretch(double rate, Seconds between_checkpoints, Seconds restart);

}  // namespace rackcast
