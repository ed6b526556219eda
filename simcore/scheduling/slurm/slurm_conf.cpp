#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/conf_rules.hpp"
#include "simcore/scheduling/slurm/inventory.hpp"
#include "simcore/scheduling/slurm/sacctmgr.hpp"
#include "simcore/scheduling/slurm/site_files.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast {
namespace {

using slurm::note_once;
using slurm::Setting;
using slurm::Statement;

/// An optional file of a Slurm folder, which holds the output of one `sacctmgr -P show` command.
struct SacctmgrTable {
  const char* file;
  void (*read)(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site);
};

constexpr std::array<SacctmgrTable, 4> kSacctmgrTables{{
    {"sacctmgr-assoc.txt", slurm::read_associations},
    {"sacctmgr-qos.txt", [](const std::filesystem::path& file, const std::string& /*cluster*/,
                            SlurmSite& site) { slurm::read_qos(file, site); }},
    {"sacctmgr-events.txt", slurm::read_events},
    {"sacctmgr-reservations.txt", slurm::read_reservations},
}};

slurm::NodeDetails details_of(const std::map<std::string, Setting>& settings) {
  slurm::NodeDetails details;
  for (const auto& [key, setting] : settings) {
    if (key.starts_with("feature")) {
      const auto features = split(setting.value, ',');
      details.features = std::vector<std::string>(features.begin(), features.end());
    }
    const std::string value = ',' + lowercase(setting.value);
    details.is_cloud |= key == "state" && setting.has("cloud");
    details.counts_threads |= key == "threadspercore" && setting.value != "1";
    details.states_cpus |= contains(" cpus procs sockets socketsperboard corespersocket ", ' ' + key + ' ');
    details.states_memory |= key == "realmemory" && setting.value != "1";  // 1 MiB is Slurm's default
    details.shares_gpus |= key == "gres" && (contains(value, ",shard:") || contains(value, ",mps:"));
  }
  // A site that schedules whole cores sets CPUs to their number, although each has several threads.
  const auto number = [&](const char* key) {
    return settings.contains(key) ? to_number(settings.at(key).value).value_or(1) : 1;
  };
  if (number("cpus") == number("sockets") * number("corespersocket") && settings.contains("cpus"))
    details.counts_threads = false;
  return details;
}

void warn_of_misnamed_tables(const std::filesystem::path& folder, std::vector<std::string>& warnings) {
  std::vector<std::string> known(kSacctmgrTables.size());
  std::ranges::transform(kSacctmgrTables, known.begin(), &SacctmgrTable::file);
  std::set<std::filesystem::path> misnamed;
  std::error_code not_a_folder;
  for (const auto& entry : std::filesystem::directory_iterator(folder.empty() ? "." : folder, not_a_folder)) {
    const std::string name = entry.path().filename().string();
    if (lowercase(name).starts_with("sacctmgr") && std::ranges::count(known, name) == 0) misnamed.insert(entry.path());
  }
  for (const auto& file : misnamed)
    warnings.push_back(fmt::format("{} is not read. A table must be named {}.", file.string(), listed(known, "or")));
}

/// Counts a node's CPUs as Slurm's read_config.c does. Sockets is the total over all boards, SocketsPerBoard replaces
/// it, and Procs counts only where CPUs is absent.
void count_cpus(const std::map<std::string, Setting>& settings, SlurmNode& node) {
  const auto number = [&](const char* key, double otherwise) {
    return settings.contains(key) ? settings.at(key).number(1, 1e6) : otherwise;
  };
  const double boards = number("boards", 1);
  const double sockets =
      settings.contains("socketsperboard") ? boards * number("socketsperboard", 1) : number("sockets", boards);
  const double cores = sockets * number("corespersocket", 1);
  const double threads = number("threadspercore", 1);
  node.cpus = number("cpus", number("procs", std::min(cores * threads, 1e6)));
  if (const auto list = settings.find("cpuspeclist"); list != settings.end()) {
    Setting as_hosts = list->second;
    as_hosts.value = "cpu[" + as_hosts.value + ']';
    node.system_cpus = static_cast<double>(as_hosts.hosts().size()) / (node.cpus == cores ? threads : 1);
  } else if (settings.contains("corespeccount")) {
    node.system_cpus = settings.at("corespeccount").number() * (node.cpus == cores ? 1 : threads);
  }
}

class ConfReader {
 public:
  slurm::Inventory read(const slurm::SiteFiles& files) && {
    const std::vector<Statement>& statements = files.statements;
    site_.warnings = files.warnings;
    for (const Statement& statement : statements) {
      if (statement.front().key == "nodename") {
        read_nodes(statement);
      } else if (contains(" nodehostname nodeaddr cpus sockets realmemory gres nodes ",
                          ' ' + statement.front().key + ' ')) {
        statement.front().fail(
            "this belongs on a NodeName or PartitionName line. End the line above with a backslash.");
      } else if (statement.front().key == "downnodes") {
        note_once(site_.ignored, "DownNodes");
      } else if (statement.front().key != "partitionname" && statement.front().key != "nodeset") {
        for (const Setting& setting : statement) rules_.read(setting);
      }
    }
    if (site_.nodes.empty())
      throw InputError(files.nodes_from.string(),
                       "no NodeName line is in service. Copy the files that it includes too.");
    for (const char* kind : {"nodeset", "partitionname"}) {
      for (const Statement& statement : statements) {
        if (statement.front().key == kind)
          kind == std::string_view("nodeset") ? read_node_set(statement) : read_partition(statement);
      }
    }
    site_.warnings.insert(site_.warnings.end(), undefined_.begin(), undefined_.end());
    for (const SacctmgrTable& table : kSacctmgrTables) {
      if (file_exists(files.folder / table.file)) table.read(files.folder / table.file, rules_.cluster(), site_);
    }
    warn_of_misnamed_tables(files.folder, site_.warnings);
    rules_.finish();
    site_.calendar.nodes = site_.nodes.size();
    return {std::move(site_), std::move(details_), {future_.begin(), future_.end()},
            rules_.cluster(), files.nodes_from,    undefined_};
  }

 private:
  /// Returns a line's settings merged over the earlier DEFAULT lines. A DEFAULT line updates those and returns nothing.
  static std::optional<std::map<std::string, Setting>> with_defaults(const Statement& statement,
                                                                     std::map<std::string, Setting>& defaults) {
    std::map<std::string, Setting> settings = defaults;
    for (std::size_t i = 1; i < statement.size(); ++i) settings.insert_or_assign(statement[i].key, statement[i]);
    if (!statement.front().has("default")) return settings;
    defaults = std::move(settings);
    return std::nullopt;
  }

  void read_nodes(const Statement& statement) {
    const auto settings = with_defaults(statement, node_defaults_);
    if (!settings) return;
    SlurmNode node;
    count_cpus(*settings, node);
    for (const auto& [key, setting] : *settings) {
      if (key == "memspeclimit") {
        node.system_memory_mib = setting.number();
      } else if (key == "realmemory") {
        node.memory_mib = setting.number(1);
      } else if (key == "gres") {
        for_each_gres_gpu(setting.value, [&](std::string_view type, double count) {
          node.gpus[std::string(type)] += std::clamp(count, 0.0, 1e6);
        });
      } else if (key == "state" && setting.has("future")) {
        for (const std::string& name : statement.front().hosts()) {
          if (future_.size() < limit::kSlurmNodes) future_.insert(name);
        }
        return note_once(site_.ignored, "nodes with State=FUTURE");
      } else if (key == "weight" || (key == "state" && !setting.has("unknown") && !setting.has("idle"))) {
        note_once(site_.ignored, setting.name + " of nodes");
      }
    }
    add_nodes(statement.front(), node, details_of(*settings));
  }

  void add_nodes(const Setting& names, SlurmNode node, const slurm::NodeDetails& details) {
    if (names.value.empty()) names.fail("the name is missing. Name the nodes, or remove the line.");
    for (const std::string& name : names.hosts()) {
      if (groups_.contains(name)) names.fail(fmt::format("{} is defined twice. Keep one.", in_quotes(name)));
      if (site_.nodes.size() == limit::kSlurmNodes)
        names.fail("this brings the nodes to over 200,000. Check the ranges.");
      groups_[name] = {site_.nodes.size()};
      groups_["ALL"].push_back(site_.nodes.size());
      for (const std::string& feature : details.features) by_feature_[feature].push_back(site_.nodes.size());
      node.name = name;
      site_.nodes.push_back(node);
      details_.push_back(details);
    }
  }

  std::vector<std::size_t> nodes_in(const Setting& setting) {
    std::set<std::size_t> nodes;
    for (const std::string& name : setting.hosts()) {
      const auto group = groups_.find(lowercase(name) == "all" ? "ALL" : name);
      if (future_.contains(name)) continue;
      if (group == groups_.end()) {
        note_once(undefined_, fmt::format("{}: some of {} have no NodeName line in service, and are left out.",
                                          setting.place, in_quotes(setting.value)));
      } else {
        nodes.insert(group->second.begin(), group->second.end());
      }
    }
    return {nodes.begin(), nodes.end()};
  }

  void read_node_set(const Statement& statement) {
    std::vector<std::size_t> all;
    for (const Setting& setting : statement) {
      if (setting.key != "nodes" && setting.key != "feature") continue;
      const std::vector<std::size_t> nodes = setting.key == "nodes" ? nodes_in(setting) : by_feature_[setting.value];
      all.insert(all.end(), nodes.begin(), nodes.end());
    }
    groups_[statement.front().value] = std::move(all);
  }

  void read_partition(const Statement& statement) {
    const auto settings = with_defaults(statement, partition_defaults_);
    if (!settings) return;
    Partition& rules = site_.config.partitions.emplace_back(Partition{.name = statement.front().value});
    SlurmPartition& partition = site_.partitions[rules.name];
    for (const auto& [key, setting] : *settings) {
      if (rules_.read_for_partition(setting, rules)) continue;
      if (key == "nodes") {
        partition.nodes = nodes_in(setting);
      } else if (key == "default") {
        if (setting.has("yes")) site_.default_partition = rules.name;
      } else if ((key == "oversubscribe" || key == "shared") && (setting.has("exclusive") || setting.has("no"))) {
        partition.exclusive = setting.has("exclusive");
      } else if (key != "state" || !setting.has("up")) {
        // Admission rules need no model, because the trace only has the jobs that were admitted.
        const bool admission = key.starts_with("allow") || key.starts_with("deny") || key.starts_with("def") ||
                               key == "maxtime" || key.ends_with("nodes") || key == "hidden";
        note_once(admission ? site_.unrelated : site_.ignored, setting.name + " of partitions");
      }
    }
  }

  SlurmSite site_;
  std::vector<slurm::NodeDetails> details_;
  std::set<std::string> future_;
  std::vector<std::string> undefined_;
  slurm::RuleReader rules_{site_};
  std::map<std::string, Setting> node_defaults_, partition_defaults_;
  std::map<std::string, std::vector<std::size_t>> groups_;  // by the name of a node or a node set
  std::map<std::string, std::vector<std::size_t>> by_feature_;
};

}  // namespace

slurm::Inventory slurm::read_inventory(const std::filesystem::path& folder_or_file) {
  return ConfReader().read(read_site_files(folder_or_file));
}

SlurmSite read_slurm_site(const std::filesystem::path& folder) { return slurm::read_inventory(folder).site; }

std::vector<std::filesystem::path> slurm_site_files(const std::filesystem::path& folder) {
  if (const auto archive = archive_of(folder)) return {*archive};
  std::vector<std::filesystem::path> files = slurm::configuration_files(folder);
  for (const SacctmgrTable& table : kSacctmgrTables) files.push_back(slurm::site_folder(folder) / table.file);
  return files;
}

}  // namespace rackcast
