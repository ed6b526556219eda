#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "hardware_db/support/archive.hpp"
#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/limits.hpp"
#include "hardware_db/support/text.hpp"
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

constexpr std::array<SacctmgrTable, 2> kSacctmgrTables{{
    {"sacctmgr-assoc.txt", slurm::read_associations},
    {"sacctmgr-qos.txt", [](const std::filesystem::path& file, const std::string& /*cluster*/,
                            SlurmSite& site) { slurm::read_qos(file, site); }},
}};

Seconds time_of(const Setting& setting, Seconds least) {
  const auto time = parse_slurm_time(setting.value);
  if (!time || *time < least)
    setting.fail(fmt::format("found {}. Write minutes, H:M:S or D-H.", in_quotes(setting.value)));
  return *time;
}

bool affects_scheduling(std::string_view key) {
  return std::ranges::any_of(split("priority preempt topology sched select license overtime suspendtime resumetimeout "
                                   "completewait jobsubmit fairshare maxjobcount reservation downnodes",
                                   ' '),
                             [&](std::string_view start) { return key.starts_with(start); });
}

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
        for (const Setting& setting : statement) read_setting(setting);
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
      if (file_exists(files.folder / table.file)) table.read(files.folder / table.file, cluster_, site_);
    }
    drop_inactive_settings();
    return {std::move(site_), std::move(details_), {future_.begin(), future_.end()},
            cluster_,         files.nodes_from,    undefined_};
  }

 private:
  /// Removes the priority weights and limits that Slurm itself would not apply under this configuration.
  void drop_inactive_settings() {
    SchedulerConfig& config = site_.config;
    PrioritySpec& priority = config.priority;
    if (!multifactor_) priority.age = priority.fair_share = priority.job_size = priority.partition = priority.qos = 0;
    if (priority.fair_share > 0 && config.associations.empty()) {
      site_.warnings.emplace_back("With no sacctmgr-assoc.txt, every account and user gets an equal fair share.");
    }
    if (enforces_limits_) return;
    bool dropped = false;
    const auto drop = [&](Limits& limits) { dropped = std::exchange(limits, {}) != Limits{} || dropped; };
    for (Association& entry : config.associations) drop(entry.limits);
    for (Qos& qos : config.qos) drop(qos.total), drop(qos.per_user), drop(qos.per_account);
    if (dropped) site_.ignored.emplace_back("the limits in sacctmgr, since AccountingStorageEnforce lacks \"limits\"");
  }

  void read_scheduler_parameters(const Setting& list) {
    Timers& timers = site_.config.timers;
    const std::map<std::string, Seconds*> times{{"sched_interval", &timers.sched_interval},
                                                {"bf_interval", &timers.bf_interval},
                                                {"bf_resolution", &timers.bf_resolution}};
    const std::map<std::string, int*> counts{{"default_queue_depth", &timers.default_queue_depth},
                                             {"bf_max_job_test", &timers.bf_max_job_test},
                                             {"bf_max_job_user", &timers.bf_max_job_user}};
    for (const auto entry : split(list.value, ',')) {
      const auto [name, value] = split_once(entry, '=');
      const Setting option{std::string(name), lowercase(name), std::string(value), list.place};
      if (option.key == "bf_interval" && value == "-1") {
        site_.config.policy = PolicyKind::kBuiltin;
      } else if (times.contains(option.key) && value != "-1") {
        *times.at(option.key) = Seconds(std::max(1.0, option.number(0, 1e6)));
      } else if (counts.contains(option.key)) {
        *counts.at(option.key) = static_cast<int>(option.number(0, 1e9));
      } else if (option.key == "batch_sched_delay") {
        timers.batch_sched_delay = Seconds(option.number(0, 1e6));
      } else if (option.key == "bf_window") {
        timers.bf_window = option.number(1, 1e6) * kMinute;
      } else if (option.key != "bf_continue" && !entry.empty()) {  // a simulated cycle is never interrupted
        note_once(site_.ignored, fmt::format("{}: {}", list.name, entry));
      }
    }
  }

  bool read_priority(const Setting& setting) {
    PrioritySpec& spec = site_.config.priority;
    const std::map<std::string, double*> weights{{"age", &spec.age},
                                                 {"fairshare", &spec.fair_share},
                                                 {"jobsize", &spec.job_size},
                                                 {"partition", &spec.partition},
                                                 {"qos", &spec.qos}};
    const std::map<std::string, Seconds> resets{{"none", {}},
                                                {"now", {}},
                                                {"daily", kDay},
                                                {"weekly", kWeek},
                                                {"monthly", kYear / 12},
                                                {"quarterly", kYear / 4},
                                                {"yearly", kYear}};
    const std::string key = setting.key.substr(std::string_view("priority").size());
    if (key.starts_with("weight") && weights.contains(key.substr(6))) {
      *weights.at(key.substr(6)) = setting.number();
    } else if (key == "type") {
      multifactor_ = setting.has("priority/multifactor");
    } else if (key == "decayhalflife") {
      spec.half_life = time_of(setting, {});
    } else if (key == "maxage" || key == "calcperiod") {
      (key == "maxage" ? spec.max_age : spec.calc_period) = time_of(setting, kSecond);
    } else if (key == "favorsmall") {
      spec.favor_small = setting.has("yes");
    } else if (key == "usageresetperiod" && resets.contains(lowercase(setting.value))) {
      spec.reset_period = resets.at(lowercase(setting.value));
    } else if (key == "flags") {
      site_.config.billing.largest_only = setting.has("max_tres");
      for (const auto flag : split(setting.value, ',')) {
        if (!contains(",max_tres,fair_tree,,", ',' + lowercase(flag) + ','))
          note_once(site_.ignored, fmt::format("{}: {}", setting.name, flag));
      }
    } else {
      return setting.value == "0";
    }
    return true;
  }

  void read_setting(const Setting& setting) {
    const std::string& key = setting.key;
    if (key == "clustername") {
      cluster_ = setting.value;
    } else if (key == "schedulertype") {
      if (setting.has("sched/builtin")) site_.config.policy = PolicyKind::kBuiltin;
    } else if (key == "schedulerparameters") {
      read_scheduler_parameters(setting);
    } else if (key == "selecttype") {
      site_.whole_nodes = setting.has("select/linear");
    } else if (key == "selecttypeparameters") {
      site_.counts_memory = contains(lowercase(setting.value), "memory");
      for (const auto option : split(setting.value, ',')) {
        if (!contains(",cr_core,cr_cpu,cr_memory,cr_core_memory,cr_cpu_memory,", ',' + lowercase(option) + ',')) {
          note_once(site_.ignored, fmt::format("{}: {}", setting.name, option));
        }
      }
    } else if (key == "accountingstorageenforce") {
      enforces_limits_ = setting.has("limits") || setting.has("safe") || setting.has("all");
    } else if (!key.starts_with("priority") || !read_priority(setting)) {
      affects_scheduling(key) ? note_once(site_.ignored, setting.text()) : note_once(site_.unrelated, setting.name);
    }
  }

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
    std::optional<double> cpus;
    for (const auto& [key, setting] : *settings) {
      if (contains(" boards sockets socketsperboard corespersocket threadspercore ", ' ' + key + ' ')) {
        node.cpus *= setting.number(1, 1000);
      } else if (key == "cpus" || key == "procs") {
        cpus = setting.number(1, 1e6);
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
      } else if (key == "weight" || contains(key, "spec") ||
                 (key == "state" && !setting.has("unknown") && !setting.has("idle"))) {
        note_once(site_.ignored, setting.name + " of nodes");
      }
    }
    node.cpus = cpus.value_or(node.cpus);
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

  Billing read_billing(const Setting& setting) {
    Billing billing{.cpu = 0, .largest_only = site_.config.billing.largest_only};
    for (const auto entry : split(setting.value, ',')) {
      const auto [name, text] = split_once(trimmed(entry), '=');
      const std::string resource = lowercase(name);
      const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
      const auto weight = to_number(text.substr(0, digits));
      const auto per = parse_size('1' + std::string(text.substr(digits)), kMebibyte);  // Mem=0.25G is a quarter per GiB
      if (!weight || !per)
        setting.fail(fmt::format("{} is not a weight. Write it as in GRES/gpu=8.", in_quotes(entry)));
      if (resource == "cpu") {
        billing.cpu = *weight;
      } else if (resource == "mem") {
        billing.memory_gb = *weight * (kGibibyte / *per);
      } else if (resource.starts_with("gres/gpu")) {
        billing.gpu = std::max(billing.gpu, *weight);
      } else {
        note_once(site_.ignored, fmt::format("{}: {}", setting.name, name));
      }
    }
    return billing;
  }

  void read_partition(const Statement& statement) {
    const auto settings = with_defaults(statement, partition_defaults_);
    if (!settings) return;
    Partition& rules = site_.config.partitions.emplace_back(Partition{.name = statement.front().value});
    SlurmPartition& partition = site_.partitions[rules.name];
    for (const auto& [key, setting] : *settings) {
      if (key == "priority" || key == "prioritytier") rules.tier = static_cast<int>(setting.number(0, 65535));
      if (key == "priority" || key == "priorityjobfactor") rules.priority = setting.number(0, 65535);
      if (key == "nodes") {
        partition.nodes = nodes_in(setting);
      } else if (key == "default") {
        if (setting.has("yes")) site_.default_partition = rules.name;
      } else if (key == "qos") {
        rules.qos = setting.value;
      } else if (key == "tresbillingweights") {
        rules.billing = read_billing(setting);
      } else if ((key == "oversubscribe" || key == "shared") && (setting.has("exclusive") || setting.has("no"))) {
        partition.exclusive = setting.has("exclusive");
      } else if (!key.starts_with("priority") && !(key == "state" && setting.has("up"))) {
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
  std::string cluster_;
  bool multifactor_ = true;  // Slurm's default since 23.11; before that, weights came with a PriorityType line
  bool enforces_limits_ = false;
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
