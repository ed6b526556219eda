#include "simcore/engine/resource_solver.hpp"

#include <algorithm>
#include <limits>
#include <simgrid/kernel/resource/Action.hpp>
#include <simgrid/kernel/resource/Model.hpp>
#include <simgrid/s4u/Engine.hpp>
#include <simgrid/s4u/Exec.hpp>
#include <simgrid/s4u/Host.hpp>
#include <simgrid/s4u/NetZone.hpp>
#include <stdexcept>

#include "simcore/engine/simgrid_zones.hpp"

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

constexpr double kHostSpeed = 1e9;  // stands for a resource's capacity, whatever that is

double share_per_weight(const Claim& claim) { return claim.share / static_cast<double>(claim.weight); }

/// Merges the claims that ask for the same share per unit of weight, since they are served alike.
void merge_alike(std::vector<Claim>& claims) {
  std::ranges::sort(claims, {}, share_per_weight);
  std::size_t last = 0;
  for (std::size_t next = 1; next < claims.size(); ++next) {
    if (share_per_weight(claims[next]) > share_per_weight(claims[last]) * (1 + 1e-13)) {
      claims[++last] = claims[next];
    } else {
      claims[last].share += claims[next].share;
      claims[last].weight += claims[next].weight;
    }
  }
  claims.resize(last + 1);
}

}  // namespace

ResourceSolver::ResourceSolver(sg::NetZone& root) {
  sg::NetZone& zone = zones::add_star(root, "sharing");
  host_ = &zones::add_host(zone, "resource", kHostSpeed);
  zone.seal();
}

double ResourceSolver::fair_share(std::vector<Claim>& claims) {
  constexpr std::size_t kMostCachedClaims = 500'000;
  double asked = 0;
  for (const Claim& claim : claims) asked += claim.share;
  if (asked <= kFullLoad) return std::numeric_limits<double>::infinity();
  merge_alike(claims);
  if (const auto known = solved_.find(claims); known != solved_.end()) return known->second;
  if (cached_claims_ > kMostCachedClaims) {
    solved_.clear();
    cached_claims_ = 0;
  }
  cached_claims_ += claims.size();
  return solved_.emplace(claims, solve(claims)).first->second;
}

/// Starts one activity for each claim, and reads the rates that SimGrid gives them.
double ResourceSolver::solve(const std::vector<Claim>& claims) const {
  const sg::Engine& simgrid = *sg::Engine::get_instance();
  std::vector<sg::ExecPtr> activities;
  activities.reserve(claims.size());
  for (const auto& [share, weight] : claims) {
    // The amount of work is in proportion to the weight, so rate / amount is the share per unit of weight.
    const auto priority = static_cast<double>(weight);
    activities.push_back(sg::Exec::init()
                             ->set_flops_amount(kHostSpeed * priority)
                             ->set_bound(kHostSpeed * share)
                             ->set_priority(priority));
    activities.back()->set_host(host_)->start();
  }
  simgrid.run_until(sg::Engine::get_clock());
  double most = 0;
  for (auto* model : simgrid.get_all_models()) {
    for (const auto& action : *model->get_started_action_set())
      most = std::max(most, action.get_rate() / action.get_cost());
  }
  for (const auto& activity : activities) activity->cancel();
  // SimGrid reaps cancelled activities on its next run, and crashes if they have been dropped by then.
  simgrid.run_until(sg::Engine::get_clock());
  if (!(most > 0)) throw std::runtime_error("the storage or the network is too slow for these jobs to advance at all");
  return most;
}

}  // namespace rackcast
