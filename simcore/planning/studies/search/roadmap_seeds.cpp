// Builds the first roadmaps of a search, whose orders keep the load below a ceiling as demand grows and nodes retire.
#include <algorithm>
#include <array>
#include <cmath>

#include "hardware_db/support/limits.hpp"
#include "simcore/planning/studies/search/design_space.hpp"
#include "simcore/planning/studies/search/roadmap.hpp"

namespace rackcast {

/// Sizes each order to supply the capacity that is missing until the next one, as far as the limits allow.
std::vector<NodeGroupSpec> DesignSpace::orders_for(const NodeChoice& type, const std::set<int>& years,
                                                   const std::vector<double>& missing,
                                                   const std::vector<EstateChange>& retire) const {
  std::vector<NodeGroupSpec> orders;
  int held = 0;
  for (auto year = years.begin(); year != years.end(); ++year) {
    const int next = std::next(year) == years.end() ? evaluation_.years() + 1 : *std::next(year);
    const double needed = std::ceil(*std::max_element(missing.begin(), missing.begin() + next - 1) / type.capacity);
    const double most = spec_.max_nodes.value_or(limit::kNodesInGroup - 1);
    orders.push_back(
        roadmap::order_of(type.spec, static_cast<int>(std::clamp<double>(needed, held, most)) - held, *year));
    held += orders.back().count = most_within_limits(orders, type.settings.front(), retire);
  }
  return orders;
}

/// Adds the roadmaps that order in these years, for each promising node type and for a range of load ceilings.
void DesignSpace::follow_demand(const std::set<int>& years, const std::vector<EstateChange>& retire,
                                std::vector<Candidate>& all) const {
  constexpr std::array kCeilings{1.3, 0.95, 0.8, 0.67, 0.55, 0.42, 0.3};  // above 1 needs a burst rule
  constexpr std::size_t kMostTypes = 5;
  std::vector<double> owned(static_cast<std::size_t>(evaluation_.years()));
  if (parts_.owns_nodes()) {
    Candidate rest = parts_.unchanged();
    rest.retire = retire;
    for (const SketchedPeriod& period : sketcher_.outline(rest).periods)
      owned[static_cast<std::size_t>(period.year - 1)] = period.capacity;
    if (!retire.empty()) add_with_each_rule(parts_.finish(rest), all);
  }
  const double demand = evaluation_.demand().yearly_gpu_hours();
  for (std::size_t rank = 0; rank < promising_.size(); ++rank) {
    // The types that save power come last, and matter most where nodes have to make room.
    if (rank >= kMostTypes - 1 && rank + 1 < promising_.size() && retire.empty()) continue;
    const NodeChoice& type = types_[promising_[rank]];
    std::vector<NodeGroupSpec> previous;
    for (const double ceiling : kCeilings) {
      std::vector<double> missing;
      for (int year = 1; year <= evaluation_.years(); ++year)
        missing.push_back(demand * evaluation_.forecaster().demand_factor(year) / ceiling - owned[missing.size()]);
      std::vector<NodeGroupSpec> orders = orders_for(type, years, missing, retire);
      if (orders == previous) continue;
      Candidate design = parts_.assemble(orders, type.settings.front());
      design.retire = retire;
      design = parts_.finish(std::move(design));
      if (contains(design)) add_with_each_rule(std::move(design), all);
      previous = std::move(orders);
    }
  }
}

void DesignSpace::add_roadmaps(std::vector<Candidate>& all) const {
  const int last = is_phased_ ? last_order_year_ : 1;
  std::set<int> funded{1};
  for (const YearBudget& budget : evaluation_.plan().budgets) funded.insert(std::min(budget.year, last));
  std::set<std::set<int>> patterns{funded};
  for (int year = 2; year <= last; year += 1 + last / 8) {
    patterns.insert({1, year});
    if (parts_.owns_nodes()) patterns.insert({year});
  }
  if (last >= 3) patterns.insert({1, 1 + (last + 1) / 3, 1 + (2 * last) / 3});
  for (const std::set<int>& years : patterns) follow_demand(years, {}, all);

  for (const EstateNodes& nodes : estate_) {
    for (int year = 1; nodes.has_empty_slots && year <= nodes.last_year; ++year) {
      Candidate filled = parts_.unchanged();
      filled.fill = {{nodes.name, year}};
      add_with_each_rule(std::move(filled), all);
    }
  }

  // The least efficient nodes of the estate give way to an order: at the start, or when more money arrives or halfway.
  std::set<int> retire_years = funded;
  retire_years.insert((last + 2) / 2);
  for (const int year : retire_years) {
    std::set<int> years = funded;
    years.insert(std::min(year, last));
    std::vector<EstateChange> retire;
    for (const EstateNodes& nodes : estate_) {
      if (nodes.last_year < year) continue;
      retire.push_back({nodes.name, year});
      if (retire.size() <= 2 || &nodes == &estate_.back()) follow_demand(years, retire, all);
    }
  }
}

}  // namespace rackcast
