// Reads the GPU types of gres.conf, as gres.conf(5) describes it.
#include <map>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/inventory.hpp"
#include "simcore/scheduling/slurm/statements.hpp"

namespace rackcast::slurm {
namespace {

using CountByType = std::map<std::string, double>;

/// Returns the number of GPUs on a line, which by default is that of its device files, as in File=/dev/nvidia[0-3].
double devices_on(const Statement& line) {
  if (const Setting* count = find_setting(line, "count")) return count->number(0, 1e6);
  const Setting* files = find_setting(line, "file");
  return files == nullptr ? 1 : static_cast<double>(files->hosts().size());
}

}  // namespace

void apply_gres_types(const std::filesystem::path& file, std::vector<SlurmNode>& nodes) {
  if (std::error_code absent;
      is_member_path(file) ? !file_exists(file) : !std::filesystem::is_regular_file(file, absent))
    return;
  std::map<std::string, CountByType> by_node;
  for (const SlurmNode& node : nodes) by_node[node.name];
  CountByType everywhere;  // a line with no NodeName holds on each node that has the file
  for (const Statement& line : read_statements(file)) {
    const Setting* name = find_setting(line, "name");
    const Setting* type = find_setting(line, "type");
    if (name == nullptr || !name->has("gpu") || type == nullptr) continue;
    const Setting* hosts = find_setting(line, "nodename");
    const double devices = devices_on(line);
    if (hosts == nullptr) everywhere[type->value] += devices;
    for (const std::string& host : hosts == nullptr ? std::vector<std::string>{} : hosts->hosts()) {
      if (const auto node = by_node.find(host); node != by_node.end()) node->second[type->value] += devices;
    }
  }
  for (SlurmNode& node : nodes) {
    if (node.gpus.size() != 1 || !node.gpus.contains("")) continue;
    const CountByType& types = by_node[node.name].empty() ? everywhere : by_node[node.name];
    const double stated = node.gpus.at("");
    double listed = 0;
    for (const auto& [type, count] : types) listed += count;
    // slurm.conf decides how many GPUs a node has.
    if (types.size() == 1) node.gpus = {{types.begin()->first, stated}};
    if (types.size() > 1 && listed == stated) node.gpus = types;
  }
}

}  // namespace rackcast::slurm
