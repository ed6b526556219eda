#include "simcore/reports/studies/estate_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "hardware_db/support/text.hpp"

namespace rackcast {

TextTable estate_groups_table(const Candidate& estate, const Catalog& catalog) {
  TextTable table{
      estate.name.empty() ? "Existing estate" : "Existing estate: " + estate.name,
      {"Node group", "Nodes", "GPUs per node", "Cores", "Memory (GB)", "Nodes' kW", "Retires", "Partitions"},
      "lrlrrrll"};
  const Cluster cluster = resolve_cluster(undated(estate.cluster), catalog);
  Watts power;
  for (const auto* groups : {&cluster.groups, &cluster.cpu_groups}) {
    for (const NodeGroup& group : *groups) {
      const NodeGroupSpec& spec = estate.cluster.nodes[group.index];
      power += group.nameplate * spec.count;
      std::string partitions;
      for (const std::string& name : spec.partitions) partitions += (partitions.empty() ? "" : ", ") + name;
      table.rows.push_back({spec.name.value_or(kNoFigure), grouped(spec.count), node_shape(spec), grouped(group.cpus),
                            grouped(group.memory / kGibibyte), grouped(group.nameplate * spec.count / kKilowatt, 1),
                            spec.retire_year ? fmt::format("year {}", *spec.retire_year) : kNoFigure,
                            partitions.empty() ? "all" : partitions});
    }
  }
  table.add_total({"Total", grouped(cluster.nodes() + cluster.cpu_nodes()),
                   counted(static_cast<std::size_t>(cluster.gpus()), "GPU") + " in all", "", "",
                   grouped(power / kKilowatt, 1), "", ""});
  return table;
}

std::string estate_json_text(const Candidate& estate, const std::vector<std::string>& notes) {
  const nlohmann::ordered_json json{
      {"format", "rackcast-estate/1"},
      {"existing", nlohmann::ordered_json::parse(to_json_text(Plan{.existing = estate}, {})).at("existing")},
      {"notes", notes}};
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace rackcast
