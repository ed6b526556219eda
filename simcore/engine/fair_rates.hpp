#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "simcore/engine/resource_solver.hpp"

namespace rackcast {

/// Finds the bottleneck max-min fair rates of users that each need several resources in proportion. A user either runs
/// at rate 1, or has a saturated resource on which nobody gets more per unit of weight (Bonald and Roberts,
/// "Multi-resource fairness: objectives, algorithms and performance", 2015).
///
/// SimGrid's max-min solver gives a variable one weight for all resources, but a job's weight differs between them. So
/// it divides one resource at a time, with each claim bounded by what the user's other resources allow, until no bound
/// changes.
class FairRates {
 public:
  /// Starts a new problem, whose users are numbered from 0.
  void reset(std::size_t users);
  /// Adds a resource. They are numbered from 0, and of equally tight ones the first is the bottleneck.
  void add_resource() { firsts_.push_back(uses_.size()); }
  /// Adds what a user needs of the latest resource at rate 1. A user may have one claim on each resource.
  void add_claim(std::size_t user, Claim claim);

  void solve(ResourceSolver& solver);

  [[nodiscard]] double rate(std::size_t user) const { return users_[user].rate; }
  /// Returns the resource that holds a user back, or nothing if it runs at rate 1.
  [[nodiscard]] std::optional<std::size_t> bottleneck(std::size_t user) const;

 private:
  static constexpr std::size_t kNone = std::numeric_limits<std::size_t>::max();

  struct Use {
    Claim claim;
    std::size_t user = 0, resource = 0;
    std::size_t next_of_user = kNone;
    double bound = 0;    ///< the rate with which the user last took part in dividing the resource
    double allowed = 1;  ///< the rate that the resource allows it
  };
  struct User {
    std::size_t first_use = kNone;
    std::size_t bottleneck = kNone;
    double rate = 1;
    double rate_without_bottleneck = 1;
  };

  bool update_bounds(std::size_t resource, double step);
  [[nodiscard]] double fair_share(std::size_t resource, ResourceSolver& solver);
  void allow(Use& use, double rate);
  void enforce_capacities(ResourceSolver& solver);
  [[nodiscard]] std::span<Use> uses_of(std::size_t resource);

  std::vector<Use> uses_;            // resource by resource
  std::vector<std::size_t> firsts_;  // each resource's first use
  std::vector<User> users_;
  std::vector<Claim> claims_;
};

}  // namespace rackcast
