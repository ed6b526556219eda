#pragma once

#include <set>
#include <string>

#include "simcore/planning/plan/plan.hpp"

// Reads, orders and names a candidate as a roadmap: its dated orders and retirements.
namespace rackcast::roadmap {

inline constexpr const char* kLocalTier = "local-nvme";

/// Returns whether a group is one of GPU nodes to buy.
[[nodiscard]] inline bool is_bought(const NodeGroupSpec& group) { return !group.owned && group.has_gpus(); }
[[nodiscard]] inline int year_of(const NodeGroupSpec& group) { return group.buy_year.value_or(1); }
/// Returns the `buy_year` of an order in that year. A plan leaves it out for year 1.
[[nodiscard]] inline std::optional<int> as_buy_year(int year) { return year > 1 ? std::optional(year) : std::nullopt; }
/// Returns `count` nodes of a type, to be ordered in `year`.
[[nodiscard]] NodeGroupSpec order_of(NodeGroupSpec type, int count, int year);
[[nodiscard]] bool is_same_type(const NodeGroupSpec& a, const NodeGroupSpec& b);

/// Counts the GPU nodes that a candidate lists, whether bought or owned.
[[nodiscard]] int count_gpu_nodes(const Candidate& design);
/// Returns the years in which GPU nodes are ordered.
[[nodiscard]] std::set<int> node_order_years(const Candidate& design);
/// Returns the years in which anything is ordered: nodes, storage, or GPUs for empty slots.
[[nodiscard]] std::set<int> order_years(const Candidate& design);
/// Returns whether a design buys nodes on another fabric than that of the existing estate.
[[nodiscard]] bool has_separate_fabric(const Candidate& design, const Plan& plan);
/// Counts what a site has to organise: each order, each early retirement, a separate fabric, and cloud bursting.
[[nodiscard]] int count_steps(const Candidate& design, const Plan& plan);
/// Counts the kinds of node that a design buys.
[[nodiscard]] int count_node_types(const Candidate& design);

/// Drops empty groups, joins those of one type and year, and puts the groups to buy first, by type and then by year.
void tidy(Candidate& design);

/// Returns a name such as "2 x 8 H100-SXM + 1 x 8 B200 in year 3, roce-100, nfs-nvme". It does not mention a cache
/// among the `common` storage, which every design has.
[[nodiscard]] std::string name_of(const Candidate& design, const std::vector<StorageSpec>& common = {});
/// Returns a text that tells any two designs of a search apart, which their names need not.
[[nodiscard]] std::string identity_of(const Candidate& design);

}  // namespace rackcast::roadmap
