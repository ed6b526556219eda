#include "hardware_db/cluster/racks.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace rackcast {
namespace {

/// Returns how many more pieces of this equipment fit into a rack.
double room_for(const Equipment& thing, const Rack& rack, const Site& site) {
  const auto times = [](double spare, double each) { return spare < -1e-9 ? 0 : spare / std::max(each, 1e-9); };
  return std::min({times(site.rack_units - rack.units, thing.units), times(site.rack_kg - rack.kg, thing.weight_kg),
                   times(site.rack_limit / kKilowatt - rack.kw, thing.power / kKilowatt)});
}

}  // namespace

std::vector<Equipment> equipment_of(const Cluster& cluster) {
  std::vector<Equipment> all;
  all.reserve(cluster.groups.size() + cluster.support.size());
  for (const NodeGroup& group : cluster.groups) {
    all.push_back({fmt::format("{} x {} node", group.spec.gpus_per_node, group.spec.gpu), group.spec.count,
                   group.rack_units, group.weight_kg, group.nameplate, group.spec.owned});
  }
  for (const NodeGroup& group : cluster.cpu_groups) {
    all.push_back(
        {"CPU-only node", group.spec.count, group.rack_units, group.weight_kg, group.nameplate, group.spec.owned});
  }
  all.insert(all.end(), cluster.support.begin(), cluster.support.end());
  return all;
}

std::vector<Rack> pack_racks(const Cluster& cluster, const Site& site) {
  std::vector<Equipment> things = equipment_of(cluster);
  // Owned hardware whose power the plan states takes that much of the racks' power too.
  Watts owned;
  for (const Equipment& thing : things) owned += thing.owned ? thing.count * thing.power : Watts{};
  for (Equipment& thing : things) {
    if (thing.owned && owned > Watts{}) thing.power = thing.power * std::max(0.0, 1 + cluster.power_correction / owned);
  }
  std::ranges::stable_sort(things, {}, [&](const Equipment& thing) { return room_for(thing, {}, site); });
  std::vector<Rack> racks;
  for (const Equipment& thing : things) {
    std::size_t index = 0;
    for (int left = thing.count; left > 0; ++index) {
      const bool fresh = index == racks.size();
      Rack& rack = fresh ? racks.emplace_back() : racks[index];
      const auto count = static_cast<int>(std::clamp<double>(room_for(thing, rack, site) + 1e-9, fresh ? 1 : 0, left));
      if (count == 0) continue;
      rack.contents[thing.name] += count;
      rack.units += count * thing.units;
      rack.kw += count * thing.power / kKilowatt;
      rack.kg += count * thing.weight_kg;
      left -= count;
    }
  }
  std::vector<Rack> kinds;
  for (const Rack& rack : racks) {
    if (!kinds.empty() && kinds.back().contents == rack.contents) {
      ++kinds.back().count;
    } else {
      kinds.push_back(rack);
    }
  }
  return kinds;
}

int count_racks(const std::vector<Rack>& racks) {
  int count = 0;
  for (const Rack& rack : racks) count += rack.count;
  return count;
}

std::vector<Finding> check_site_limits(const Cluster& cluster, const Site& site) {
  std::vector<Finding> findings;
  const auto check = [&](const char* code, const char* path, const std::string& unit, double needed, double limit,
                         const std::string& equipment = {}) {
    if (needed <= limit * (1 + 1e-12)) return;
    findings.push_back({code, Severity::kViolation, path, {{"needed_" + unit, needed}, {"limit_" + unit, limit}}});
    if (!equipment.empty()) findings.back().arguments.emplace("equipment", equipment);
  };
  if (site.room_limit)
    check(code::kRoomPower, "site.max_it_kw", "w", cluster.nameplate().value(), site.room_limit->value());
  if (const auto most = site.max_racks)
    check(code::kRackCount, "site.max_racks", "racks", count_racks(pack_racks(cluster, site)), *most);
  for (const Equipment& thing : equipment_of(cluster)) {
    if (thing.owned) continue;  // it is already in the room
    check(code::kRackPower, "site.max_rack_kw", "w", thing.power.value(), site.rack_limit.value(), thing.name);
    if (site.limits_weight)
      check(code::kRackWeight, "site.max_rack_kg", "kg", thing.weight_kg, site.rack_kg, thing.name);
  }
  for (const auto& group : cluster.groups) {
    if (group.spec.owned) continue;
    const bool is_rack_scale = group.server->gpu_count.count() > 8;  // such a system comes in a rack of its own
    if (!is_rack_scale)
      check(code::kRackHeight, "site.rack_units", "units", group.rack_units, site.rack_units, group.gpu->id);
    if (group.server->liquid_cooled && site.cooling->id != "liquid") {
      findings.push_back(
          {code::kLiquidCooling,
           Severity::kViolation,
           "site.cooling",
           {{"server", group.server->name}, {"needed_w", (group.spec.count * group.nameplate).value()}}});
    }
  }
  return findings;
}

double embodied_kg(const Cluster& cluster, const Rules& rules) {
  double kg = 0;
  for (const Equipment& thing : equipment_of(cluster))
    kg += thing.owned ? 0 : thing.count * thing.weight_kg * rules.embodied_kg_per_kg.value();
  for (const NodeGroup& group : cluster.groups)
    kg += (group.gpus() - (group.spec.owned ? group.spec.count * group.first_gpus_per_node : 0)) *
          group.gpu->embodied_kg.value();
  return kg;
}

}  // namespace rackcast
