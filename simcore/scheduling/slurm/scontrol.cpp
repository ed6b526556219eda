#include "simcore/scheduling/slurm/scontrol.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <span>

#include "hardware_db/support/input_error.hpp"
#include "hardware_db/support/text.hpp"
#include "workloads/readers/rows.hpp"

namespace rackcast::slurm {
namespace {

constexpr const char* kSaveAgain = "Save the output again with a redirection, as in: scontrol -a show node > FILE";

bool is_one_of(std::string_view word, std::string_view words) {
  return contains(fmt::format(" {} ", words), fmt::format(" {} ", lowercase(word)));
}

/// Returns whether scontrol prints this value for a setting that slurm.conf leaves out.
bool is_unset(std::string_view value) { return value.empty() || is_one_of(value, "(null) n/a"); }

Setting make_setting(std::string_view name, std::string_view value, const std::string& place) {
  return {std::string(name), lowercase(name), std::string(value), place};
}

/// Returns the GPUs of a list of TRES, in the form of a Gres value. Slurm lists a typed GPU a second time without type.
std::string gres_of_tres(std::string_view tres) {
  std::string typed;
  std::string untyped;
  for (const std::string_view entry : split(tres, ',')) {
    const auto [name, count] = split_once(entry, '=');
    if (name == "gres/gpu") untyped = fmt::format("gpu:{}", count);
    if (name.starts_with("gres/gpu:")) typed += fmt::format("{}:{},", name.substr(5), count);
  }
  return typed.empty() ? untyped : typed;
}

Statement node_line(const Statement& record) {
  const Setting& name = record.front();
  for (const char* key : {"CPUTot", "RealMemory"}) {
    if (find_setting(record, lowercase(key)) == nullptr)
      name.fail(fmt::format("the record of {} has no {}. {}", in_quotes(name.value), key, kSaveAgain));
  }
  Statement line{name};
  const auto add = [&](const char* key, Setting setting) {
    setting.key = key;
    line.push_back(std::move(setting));
  };
  for (const Setting& setting : record) {
    const std::string& key = setting.key;
    if (is_unset(setting.value)) continue;
    if (is_one_of(key,
                  "realmemory gres sockets corespersocket threadspercore partitions corespeccount cpuspeclist "
                  "memspeclimit") ||
        (key == "weight" && setting.value != "1")) {
      line.push_back(setting);
    } else if (key == "cputot") {
      add("cpus", setting);
    } else if (is_one_of(key, "availablefeatures features")) {
      add("features", setting);
    } else if (key == "cfgtres" && find_setting(record, "gres") == nullptr) {
      line.push_back(make_setting("Gres", gres_of_tres(setting.value), setting.place));
    } else if (key == "state") {
      // The other states and flags, such as MIXED+DRAIN, describe only the moment at which the output was saved.
      const std::string state = lowercase(setting.value);
      if (contains(state, "future") || contains(state, "cloud"))
        line.push_back(make_setting("State", contains(state, "future") ? "FUTURE" : "CLOUD", setting.place));
    }
  }
  return line;
}

Statement partition_line(const Statement& record) {
  const Setting& name = record.front();
  if (find_setting(record, "nodes") == nullptr)
    name.fail(fmt::format("the record of {} has no Nodes. Save the whole output again.", in_quotes(name.value)));
  Statement line{name};
  for (const Setting& setting : std::span(record).subspan(1)) {
    const std::string& key = setting.key;
    const bool is_default = is_one_of(setting.value, "no none off unlimited all global 0");
    if (is_unset(setting.value) || is_one_of(key, "totalcpus totalnodes tres nodesets")) continue;
    if (key == "exclusive" && is_one_of(setting.value, "node topo")) {
      line.push_back(make_setting("OverSubscribe", "EXCLUSIVE", setting.place));  // as older versions print it
    } else if (!is_default || key == "nodes" || key == "qos" || key == "preemptmode" || key.starts_with("priority")) {
      line.push_back(setting);
    }
  }
  return line;
}

/// Returns the setting of a line such as "PriorityMaxAge = 7-00:00:00", unless it has no effect on scheduling.
std::optional<Setting> config_setting(std::string_view line, const std::string& place) {
  const auto [name, value] = split_once(line, '=');
  Setting setting = make_setting(trimmed(name), trimmed(value), place);
  if (is_unset(setting.value)) return std::nullopt;
  if (setting.key == "priorityfavorsmall" && setting.value == "1") setting.value = "YES";
  if (setting.key.starts_with("priority")) return setting;
  const bool is_rule =
      is_one_of(setting.key,
                "clustername accountingstorageenforce schedulertype schedulerparameters selecttype "
                "selecttypeparameters preempttype preemptmode preemptexempttime preemptparameters jobrequeue killwait "
                "messagetimeout authinfo topologyplugin jobsubmitplugins licenses");
  const bool is_off = is_one_of(setting.value, "off none preempt/none topology/none topology/default topology/flat");
  return is_rule && !is_off ? std::optional(setting) : std::nullopt;
}

/// Collects the Key=Value words of one node or partition, on one line or several.
class RecordReader {
 public:
  explicit RecordReader(std::vector<Statement>& statements) : statements_(statements) {}

  void read(std::string line, const std::string& place) {
    std::ranges::replace(line, '\t', ' ');
    if (line.starts_with("NodeName=") || line.starts_with("PartitionName=")) finish();
    for (const std::string_view word : split(line, ' ')) {
      // A value such as that of OS runs on over words that have no key.
      if (in_free_text_ || !contains(word, "=")) continue;
      const auto [name, value] = split_once(word, '=');
      add(make_setting(name, value, place), line.starts_with(word));
    }
  }

  void finish() {
    if (!record_.empty())
      statements_.push_back(record_.front().key == "nodename" ? node_line(record_) : partition_line(record_));
    record_.clear();
    in_free_text_ = false;
  }

 private:
  void add(Setting setting, bool starts_line) {
    constexpr std::size_t kMostKeys = 500;  // Slurm prints about fifty
    const bool is_name = setting.key == "nodename" || setting.key == "partitionname";
    const bool is_repeated = find_setting(record_, setting.key) != nullptr;
    if (is_one_of(setting.key, "cputot totalcpus") && (record_.empty() || is_repeated))
      setting.fail(fmt::format("this record does not start with a NodeName or PartitionName line. {}", kSaveAgain));
    if (record_.empty() && !(is_name && starts_line)) return;
    // These come last in a node's record, and hold whatever an administrator typed.
    in_free_text_ = is_one_of(setting.key, "reason comment extra");
    if (!is_repeated && !in_free_text_ && record_.size() < kMostKeys) record_.push_back(std::move(setting));
  }

  std::vector<Statement>& statements_;
  Statement record_;
  bool in_free_text_ = false;
};

}  // namespace

bool is_scontrol_output(std::string_view text) {
  for (readers::Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    if (line.starts_with('#')) continue;
    if (contains(line, "CPUTot=") || contains(line, "TotalCPUs=") || line.starts_with("Configuration data as of"))
      return true;
  }
  return false;
}

std::vector<Statement> parse_scontrol(std::string text, const std::string& file) {
  // Output that was pasted from an e-mail or a web page has no-break spaces.
  for (std::size_t at = text.find("\u00A0"); at != std::string::npos; at = text.find("\u00A0", at))
    text.replace(at, 2, "  ");
  std::vector<Statement> statements;
  RecordReader records(statements);
  for (readers::Lines lines(text); lines.next();) {
    const std::string_view line = trimmed(lines.line());
    const std::string place = fmt::format("{}: line {}", file, lines.number());
    const std::string_view name = split_once(line, '=').first;
    if (contains(line, "=") && name.ends_with(' ') && !contains(trimmed(name), " ")) {
      if (auto setting = config_setting(line, place)) statements.push_back({std::move(*setting)});
    } else {
      records.read(std::string(line), place);
    }
  }
  records.finish();
  return statements;
}

void add_partitions_of_nodes(std::vector<Statement>& statements) {
  std::map<std::string, Setting> nodes_by_partition;
  for (const Statement& statement : statements) {
    const Setting* partitions = statement.front().key == "nodename" ? find_setting(statement, "partitions") : nullptr;
    if (partitions == nullptr) continue;
    for (const std::string_view name : split(partitions->value, ',')) {
      const auto entry =
          nodes_by_partition.try_emplace(std::string(name), make_setting("Nodes", "", partitions->place));
      entry.first->second.value += statement.front().value + ',';
    }
  }
  nodes_by_partition.erase("");
  for (const Statement& statement : statements) {
    if (statement.front().key == "partitionname") nodes_by_partition.erase(statement.front().value);
  }
  for (const auto& [name, nodes] : nodes_by_partition)
    statements.push_back({make_setting("PartitionName", name, nodes.place), nodes});
}

}  // namespace rackcast::slurm
