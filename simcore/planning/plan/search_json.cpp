#include "simcore/planning/plan/search_json.hpp"

#include "hardware_db/support/limits.hpp"
#include "simcore/planning/plan/json_writer.hpp"

namespace rackcast {

SearchSpec read_search(const JsonField& field, const Catalog& catalog) {
  field.allow({"wait_hours", "min_vram_gb", "gpus", "gpus_per_node", "max_nodes", "mixes", "fabrics", "tiers",
               "storage_tb", "burst", "burst_after_hours", "effort", "max_designs"});
  SearchSpec search;
  field.read("wait_hours", search.wait_hours, 0, 1e5);
  field.read("min_vram_gb", search.min_vram_gb, 1, 10'000);
  for (const JsonField& id : field.list("gpus")) search.gpus.push_back(id.one_of("GPU", catalog.gpus.ids()));
  for (const JsonField& count : field.list("gpus_per_node")) search.gpus_per_node.push_back(count.integer(1, 72));
  field.read("max_nodes", search.max_nodes, 1, limit::kNodesInGroup);
  field.read("mixes", search.mixes);
  for (const JsonField& id : field.list("fabrics"))
    search.fabrics.push_back(id.one_of("fabric", catalog.fabrics.ids()));
  for (const JsonField& id : field.list("tiers")) {
    search.tiers.push_back(id.one_of("storage tier", catalog.tiers.ids()));
    if (catalog.tiers.at(id.text()).role == StorageTier::Role::kArchive)
      id.fail("this is an archive, from which no job can run. Name a tier that jobs can read.");
  }
  field.read("storage_tb", search.storage_tb, 0.1, 1e7);
  field.read("burst", search.burst);
  for (const JsonField& hours : field.list("burst_after_hours"))
    search.burst_after_hours.push_back(hours.number(0, 1e5));
  field.read("effort", search.effort, 10, 1e6);
  field.read("max_designs", search.max_designs, 2, 1000);
  return search;
}

nlohmann::ordered_json write_search(const SearchSpec& search) {
  const SearchSpec usual;
  return JsonWriter()
      .put("wait_hours", search.wait_hours)
      .put("min_vram_gb", search.min_vram_gb)
      .put("gpus", search.gpus)
      .put("gpus_per_node", search.gpus_per_node)
      .put("max_nodes", search.max_nodes)
      .put("mixes", search.mixes, usual.mixes)
      .put("fabrics", search.fabrics)
      .put("tiers", search.tiers)
      .put("storage_tb", search.storage_tb)
      .put("burst", search.burst, usual.burst)
      .put("burst_after_hours", search.burst_after_hours)
      .put("effort", search.effort)
      .put("max_designs", search.max_designs, usual.max_designs)
      .done();
}

UncertaintySpec read_uncertainty(const JsonField& field) {
  field.allow({"speed_ups", "hardware_prices", "cloud_prices", "growth", "tariff", "seed"});
  UncertaintySpec spec;
  field.read("speed_ups", spec.speed_ups, 0, 1);
  field.read("hardware_prices", spec.hardware_prices, 0, 1);
  field.read("cloud_prices", spec.cloud_prices, 0, 1);
  field.read("growth", spec.growth, 0, 0.5);
  field.read("tariff", spec.tariff, 0, 1);
  field.read("seed", spec.seed, 0, INT32_MAX);
  return spec;
}

nlohmann::ordered_json write_uncertainty(const UncertaintySpec& uncertainty) {
  const UncertaintySpec usual;
  return JsonWriter()
      .put("speed_ups", uncertainty.speed_ups, usual.speed_ups)
      .put("hardware_prices", uncertainty.hardware_prices, usual.hardware_prices)
      .put("cloud_prices", uncertainty.cloud_prices, usual.cloud_prices)
      .put("growth", uncertainty.growth, usual.growth)
      .put("tariff", uncertainty.tariff, usual.tariff)
      .put("seed", uncertainty.seed, usual.seed)
      .done();
}

}  // namespace rackcast
