#include "simcore/planning/plan/names/design_name.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

constexpr const char* kCacheTier = "local-nvme";

std::string in_later_year(std::optional<int> year) {
  return year > 1 ? fmt::format(" in year {}", year.value_or(1)) : "";
}

std::string light_role(const NodeGroupSpec& group) {
  std::string division = group.mig            ? fmt::format(" as {}", *group.mig)
                         : group.jobs_per_gpu ? fmt::format(" shared by {}", *group.jobs_per_gpu)
                                              : "";
  if (!group.max_utilization) return division;
  return fmt::format("{} for jobs up to {:.0f}% busy", division, 100 * *group.max_utilization);
}

std::string filling_name(const NodeGroupSpec& group) {
  return group.fill_year
             ? fmt::format(", filled to {} GPUs{}", group.gpu_slots.value_or(0), in_later_year(group.fill_year))
             : "";
}

bool has_spare_slots(const NodeGroupSpec& group) { return !group.fill_year && group.gpu_slots > group.gpus_per_node; }

std::string server_name(const NodeGroupSpec& server) {
  return fmt::format("{} x {}{} in one {}server{}{}", server.gpus_per_node, server.gpu, light_role(server),
                     has_spare_slots(server) ? fmt::format("{}-slot ", server.gpu_slots.value_or(0)) : "",
                     in_later_year(server.buy_year), filling_name(server));
}

/// Lists the GPU nodes in the order of their purchase. A repeated order gives only its size and year.
std::string nodes_name(const Candidate& design) {
  std::vector<NodeGroupSpec> groups = design.cluster.nodes;
  std::erase_if(groups, [](const NodeGroupSpec& group) { return !group.has_gpus(); });
  if (groups.size() == 1 && groups.front().count == 1 && !groups.front().owned) return server_name(groups.front());
  std::ranges::stable_sort(
      groups, {}, [](const NodeGroupSpec& group) { return std::pair(group.owned, group.buy_year.value_or(1)); });
  std::string name;
  std::string last_model;
  for (const NodeGroupSpec& group : groups) {
    const std::string model = ' ' + group.gpu + light_role(group);
    const bool repeats = model == std::exchange(last_model, model) && !group.owned && group.buy_year > 1;
    name += fmt::format("{}{} x {}{}{}", name.empty() ? "" : " + ", group.count, group.gpus_per_node,
                        repeats ? "" : model, group.owned ? " (owned)" : in_later_year(group.buy_year));
    name += has_spare_slots(group) ? fmt::format(" with {} slots", group.gpu_slots.value_or(0)) : filling_name(group);
  }
  return name;
}

std::string storage_name(const Candidate& design, const std::vector<StorageSpec>& common) {
  const std::vector<StorageSpec>& storage = design.cluster.storage;
  if (storage.empty()) return "";
  const StorageSpec& first = storage.front();
  const auto drives = [](const auto& parts) { return std::ranges::count(parts, kCacheTier, &StorageSpec::tier); };
  const bool has_cache = first.tier != kCacheTier && drives(storage) > drives(common);
  std::optional<int> first_order;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    const int year = group.buy_year.value_or(1);
    if (group.has_gpus() && !group.owned) first_order = std::min(year, first_order.value_or(year));
  }
  const bool comes_with_nodes = first.buy_year.value_or(1) == first_order;
  return first.tier + (comes_with_nodes ? "" : in_later_year(first.buy_year)) + (has_cache ? " + cache" : "");
}

std::string changes_name(const char* verb, const std::vector<EstateChange>& changes) {
  std::vector<std::string> parts;
  parts.reserve(changes.size());
  for (const EstateChange& change : changes) {
    parts.push_back(fmt::format("{} {}{} in year {}", verb, change.count ? fmt::format("{} of ", *change.count) : "",
                                change.nodes, change.year));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

/// The parts of a name that it may leave out, which are then empty: the fabric, the storage and retirements.
using NamedParts = std::array<std::string, 3>;
constexpr std::size_t kFirstPolicyPart = 2;

NamedParts all_parts(const Candidate& design, const std::vector<StorageSpec>& common = {}) {
  return {design.cluster.fabric.value_or(""), storage_name(design, common), changes_name("retire", design.retire)};
}

/// Ends every name of a design that bursts, whose cost would otherwise seem to be that of its hardware.
std::string burst_suffix(const Candidate& design) {
  return design.burst ? fmt::format(", burst after {:.3g} h", design.burst->after_wait_hours) : "";
}

std::string name_with(const Candidate& design, const NamedParts& named) {
  std::vector<std::string> parts{nodes_name(design), changes_name("fill", design.fill)};
  if (parts.front().empty() && design.fill.empty() && std::ranges::all_of(design.cluster.storage, &StorageSpec::owned))
    parts.front() = "No purchase";
  parts.insert(parts.end(), named.begin(), named.end());
  std::erase(parts, "");
  return fmt::format("{}{}", fmt::join(parts, ", "), burst_suffix(design));
}

/// Returns the short form of a first suggestion, such as "56 x L40S".
std::string gpu_totals_name(const Candidate& design) {
  std::vector<std::string> parts;
  for (const NodeGroupSpec& group : design.cluster.nodes) {
    if (group.has_gpus())
      parts.push_back(
          fmt::format("{} x {}{}", group.count * group.gpus_per_node, group.gpu, in_later_year(group.buy_year)));
  }
  return parts.empty() ? name_with(design, all_parts(design))
                       : fmt::format("{}{}", fmt::join(parts, " + "), burst_suffix(design));
}

/// Returns the parts that a design's name has, or nothing if it is not a generated name.
std::optional<NamedParts> named_parts(const Candidate& design) {
  for (NamedParts parts : {all_parts(design), all_parts(design, design.cluster.storage)}) {
    for (std::string& part : parts) {
      if (!contains(", " + design.name + ", ", ", " + part + ", ")) part.clear();
    }
    if (design.name == name_with(design, parts)) return parts;
  }
  return std::nullopt;
}

}  // namespace

std::string design_name(const Candidate& design, const std::vector<StorageSpec>& common) {
  return name_with(design, all_parts(design, common));
}

std::string hardware_name(const Candidate& design) { return nodes_name(design); }

void shorten_design_names(std::vector<Candidate>& designs) {
  std::vector<std::pair<Candidate*, NamedParts>> generated;
  for (Candidate& design : designs) {
    const auto parts = named_parts(design);
    if (parts && !nodes_name(design).empty()) generated.emplace_back(&design, *parts);
  }
  constexpr std::size_t kTableRow = 40;
  const auto is_long = [](const auto& entry) { return entry.first->name.size() > kTableRow; };
  for (std::size_t part = 0; part < NamedParts().size(); ++part) {
    const auto agrees = [&](const auto& other) { return other.second.at(part) == generated.front().second.at(part); };
    if (!std::ranges::all_of(generated, agrees) ||
        (part >= kFirstPolicyPart && std::ranges::none_of(generated, is_long)))
      continue;
    for (auto& [design, parts] : generated) {
      parts.at(part).clear();
      design->name = name_with(*design, parts);
    }
  }
}

std::optional<std::string> regenerated_name(const Candidate& before, const Candidate& after) {
  std::optional<NamedParts> parts = named_parts(before);
  if (!parts) return before.name == gpu_totals_name(before) ? std::optional(gpu_totals_name(after)) : std::nullopt;
  const NamedParts old = all_parts(before);
  const NamedParts now = all_parts(after);
  for (std::size_t part = 0; part < now.size(); ++part) {
    if (now.at(part) != old.at(part)) parts->at(part) = now.at(part);
  }
  return name_with(after, *parts);
}

}  // namespace rackcast
