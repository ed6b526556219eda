#include "simcore/engine/fair_rates.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rackcast {
namespace {

constexpr double kRatePrecision = 1e-8;  // a third of a second in a year

double rate_at(double fair_share, const Claim& claim) {
  const double rate = fair_share * static_cast<double>(claim.weight) / claim.share;
  return rate < 1 - 1e-9 ? rate : 1;
}

}  // namespace

void FairRates::reset(std::size_t users) {
  uses_.clear();
  firsts_.clear();
  users_.assign(users, {});
}

void FairRates::add_claim(std::size_t user, Claim claim) {
  if (claim.share <= 0 || claim.weight <= 0) return;
  uses_.push_back({claim, user, firsts_.size() - 1, std::exchange(users_[user].first_use, uses_.size())});
}

std::optional<std::size_t> FairRates::bottleneck(std::size_t user) const {
  const std::size_t resource = users_[user].bottleneck;
  return resource != kNone ? std::optional(resource) : std::nullopt;
}

void FairRates::solve(ResourceSolver& solver) {
  // Most problems settle in a few rounds. Bounds can swing where three or more users hold each other back in a
  // circle, so later rounds move them only part of the way.
  constexpr int kUndampedRounds = 40;
  constexpr int kMostRounds = 500;
  for (int round = 0; round < kMostRounds; ++round) {
    bool is_settled = true;
    for (std::size_t resource = 0; resource < firsts_.size(); ++resource) {
      if (!update_bounds(resource, round < kUndampedRounds ? 1 : 0.5)) continue;
      is_settled = false;
      const double share = fair_share(resource, solver);
      for (Use& use : uses_of(resource)) allow(use, rate_at(share, use.claim));
    }
    if (is_settled) return;
  }
  enforce_capacities(solver);
}

std::span<FairRates::Use> FairRates::uses_of(std::size_t resource) {
  const std::size_t end = resource + 1 < firsts_.size() ? firsts_[resource + 1] : uses_.size();
  return std::span(uses_).subspan(firsts_[resource], end - firsts_[resource]);
}

/// Moves the bounds on a resource towards the rates that the other resources allow. Returns whether it has to be
/// divided again, which it need not for a bound that stays above what the resource allows.
bool FairRates::update_bounds(std::size_t resource, double step) {
  bool matters = false;
  for (Use& use : uses_of(resource)) {
    const User& user = users_[use.user];
    const double elsewhere = user.bottleneck == resource ? user.rate_without_bottleneck : user.rate;
    if (std::abs(elsewhere - use.bound) <= kRatePrecision * elsewhere) continue;
    matters |= std::min(elsewhere, use.bound) < use.allowed;
    use.bound = step * elsewhere + (1 - step) * use.bound;
  }
  return matters;
}

double FairRates::fair_share(std::size_t resource, ResourceSolver& solver) {
  claims_.clear();
  for (const Use& use : uses_of(resource)) claims_.push_back({use.claim.share * use.bound, use.claim.weight});
  return solver.fair_share(claims_);
}

void FairRates::allow(Use& use, double rate) {
  if (std::exchange(use.allowed, rate) == rate) return;
  User& user = users_[use.user];
  user = {user.first_use};
  // The list runs from the last resource to the first, which therefore wins a tie.
  for (std::size_t index = user.first_use; index != kNone; index = uses_[index].next_of_user) {
    const Use& other = uses_[index];
    user.rate_without_bottleneck = std::min(user.rate_without_bottleneck, std::max(user.rate, other.allowed));
    if (other.allowed > user.rate || other.allowed == 1) continue;
    user.rate = other.allowed;
    user.bottleneck = other.resource;
  }
}

/// Lowers the rates of a problem that has not settled until every resource can carry them.
void FairRates::enforce_capacities(ResourceSolver& solver) {
  for (std::size_t resource = 0; resource < firsts_.size(); ++resource) {
    for (Use& use : uses_of(resource)) use.bound = users_[use.user].rate;
    const double share = fair_share(resource, solver);
    for (Use& use : uses_of(resource)) allow(use, std::min(use.allowed, rate_at(share, use.claim)));
  }
}

}  // namespace rackcast
