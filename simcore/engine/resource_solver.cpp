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
#include <string_view>

#include "simcore/engine/simgrid_zones.hpp"

namespace rackcast {
namespace {

namespace sg = simgrid::s4u;

constexpr double kHostSpeed = 1e9;  // stands for a resource's capacity, whatever that is

/// Merges claims that are served alike, since each one costs an activity: those that ask for the same share per unit of
/// weight, and those that ask for less than an equal share, which are all met in full.
void merge_alike(std::vector<Claim>& claims) {
  const auto per_weight = [](const Claim& claim) { return claim.share / static_cast<double>(claim.weight); };
  double weight = 0;
  for (const Claim& claim : claims) weight += static_cast<double>(claim.weight);
  Claim light;
  std::erase_if(claims, [&](const Claim& claim) {
    const bool is_light = claim.share * weight <= static_cast<double>(claim.weight);
    if (is_light) light = {light.share + claim.share, light.weight + claim.weight};
    return is_light;
  });
  if (light.weight > 0) claims.push_back(light);
  std::ranges::sort(claims, {}, per_weight);
  std::size_t last = 0;
  for (std::size_t next = 1; next < claims.size(); ++next) {
    if (per_weight(claims[next]) > per_weight(claims[last]) * (1 + 1e-13)) {
      claims[++last] = claims[next];
    } else {
      claims[last] = {claims[last].share + claims[next].share, claims[last].weight + claims[next].weight};
    }
  }
  claims.resize(last + 1);
}

}  // namespace

std::size_t ResourceSolver::Hash::operator()(const std::vector<Claim>& claims) const {
  static_assert(sizeof(Claim) == sizeof(Claim::share) + sizeof(Claim::weight), "padding must not enter the hash");
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(claims.data()), claims.size() * sizeof(Claim)});
}

ResourceSolver::ResourceSolver(sg::NetZone& root) {
  sg::NetZone& zone = zones::add_star(root, "sharing");
  host_ = &zones::add_host(zone, "resource", kHostSpeed);
  zone.seal();
}

double ResourceSolver::fair_share(std::vector<Claim>& claims) {
  constexpr std::size_t kMostCachedClaims = 200'000;
  double asked = 0;
  for (const Claim& claim : claims) asked += claim.share;
  if (asked <= kFullLoad) return std::numeric_limits<double>::infinity();
  merge_alike(claims);
  claims.back().share = 1;  // the heaviest claim is never met, so loads that differ only in its size have one solution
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
