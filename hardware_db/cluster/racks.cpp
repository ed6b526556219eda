#include "hardware_db/cluster/racks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"

namespace rackcast {
namespace {

/// How many more of a thing a rack takes.
double room_for(const Equipment& thing, const Rack& rack, const Site& site) {
  const auto times = [](double spare, double each) { return spare < -1e-9 ? 0 : spare / std::max(each, 1e-9); };
  return std::min({times(site.rack_units - rack.units, thing.units), times(site.rack_kg - rack.kg, thing.weight_kg),
                   times(site.rack_limit / kKilowatt - rack.kw, thing.power / kKilowatt)});
}

std::string in_kw(Watts power) {
  return power < kKilowatt ? grouped(std::ceil(power.value())) + " W" : grouped(power / kKilowatt, 1) + " kW";
}

}  // namespace

std::vector<Equipment> equipment_of(const Cluster& cluster) {
  std::vector<Equipment> all;
  all.reserve(cluster.groups.size() + cluster.support.size());
  for (const NodeGroup& group : cluster.groups) {
    all.push_back({fmt::format("{} x {} node", group.spec.gpus_per_node, group.spec.gpu), group.spec.count,
                   group.rack_units, group.weight_kg, group.nameplate, group.spec.owned});
  }
  all.insert(all.end(), cluster.support.begin(), cluster.support.end());
  return all;
}

std::vector<Rack> pack_racks(const Cluster& cluster, const Site& site) {
  std::vector<Equipment> things = equipment_of(cluster);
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

std::vector<std::string> broken_limits(const Cluster& cluster, const Site& site) {
  std::vector<std::string> sentences;
  if (site.room_limit && cluster.nameplate() > *site.room_limit) {
    sentences.push_back(fmt::format("Nameplate power of {} is {} over the room's {}.", in_kw(cluster.nameplate()),
                                    in_kw(cluster.nameplate() - *site.room_limit), in_kw(*site.room_limit)));
  }
  if (const int racks = site.max_racks ? count_racks(pack_racks(cluster, site)) : 0;
      site.max_racks && racks > *site.max_racks)
    sentences.push_back(fmt::format("It needs {} racks, which is {} over the room's {}.", racks,
                                    racks - *site.max_racks, *site.max_racks));
  for (const Equipment& thing : equipment_of(cluster)) {
    if (thing.power > site.rack_limit) {
      sentences.push_back(fmt::format("One {} draws {}, which is {} over a rack's {}.", thing.name, in_kw(thing.power),
                                      in_kw(thing.power - site.rack_limit), in_kw(site.rack_limit)));
    }
    if (site.limits_weight && thing.weight_kg > site.rack_kg) {
      sentences.push_back(fmt::format("One {} weighs {} kg, which is {} kg over a rack's {} kg.", thing.name,
                                      grouped(thing.weight_kg), grouped(thing.weight_kg - site.rack_kg),
                                      grouped(site.rack_kg)));
    }
  }
  for (const auto& group : cluster.groups) {
    const bool is_a_rack = group.server->gpu_count.count() > 8;
    if (!is_a_rack && group.rack_units > site.rack_units) {
      sentences.push_back(fmt::format("One {} node is {} units high, which is {} over a rack's {}.", group.gpu->id,
                                      group.rack_units, group.rack_units - site.rack_units, site.rack_units));
    }
    if (group.server->liquid_cooled && site.cooling->id != "liquid") {
      sentences.push_back(fmt::format("{} needs direct liquid cooling for {}, which the site lacks.",
                                      group.server->name, in_kw(group.spec.count * group.nameplate)));
    }
  }
  return sentences;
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
