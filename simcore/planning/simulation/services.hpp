#pragma once

#include "simcore/performance/service.hpp"
#include "simcore/planning/plan/plan.hpp"
#include "simcore/planning/results/result.hpp"
#include "simcore/simulator.hpp"

namespace rackcast {

/// A plan's service with its files read.
struct Service {
  ServiceSpec spec;
  ServiceDemand demand;
};

/// Throws InputError.
[[nodiscard]] Service load_service(const ServiceSpec& spec);

/// All that it is sized for, in one line.
[[nodiscard]] Assumption describe_service(const Service& service);

struct PlacedServices {
  std::vector<ServiceResult> services;
  std::vector<int> free_gpus;  ///< for each node
};

/// How many jobs could not run if these were the free GPUs of each node.
using StrandedJobs = std::function<std::size_t(const std::vector<int>&)>;

/// Puts each service, in the plan's order, on the node group where it strands the fewest jobs and then where its GPUs
/// cost the least. Nodes fill from the last. The networks of `flows` are those of the groups.
[[nodiscard]] PlacedServices place_services(const std::vector<Service>& services, const Cluster& cluster,
                                            const Catalog& catalog, Flows& flows, const StrandedJobs& stranded);

struct RentedService {
  ServiceResult result;
  double per_hour = 0;          ///< on demand
  std::vector<double> by_year;  ///< on the cheapest terms, at today's prices
};

/// Each on the cheapest instances that meet its targets, day and night. Throws InputError where none do.
[[nodiscard]] std::vector<RentedService> rent_services(const std::vector<Service>& services, const CloudMarket& market,
                                                       const Horizon& horizon, const Catalog& catalog,
                                                       Simulator& simulator);

void price_service(ServiceResult& service, Money cost, double years);

}  // namespace rackcast
