#include "simcore/scheduling/slurm/sacctmgr.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/conf_rules.hpp"
#include "simcore/scheduling/slurm/sacctmgr_table.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::slurm {
namespace {

/// Reads a list of TRES limits. With `in_minutes`, they limit resource-minutes used, not resources held at once.
void read_tres_limits(const Setting& cell, bool in_minutes, Limits& limits, SlurmSite& site) {
  for (const auto entry : split(cell.value, ',')) {
    const auto [resource, text] = split_once(entry, '=');
    const auto amount = parse_size(text, Bytes(1));
    if (!amount) cell.fail(fmt::format("{} is not a limit. Write it as in gres/gpu=8.", in_quotes(entry)));
    const double value = in_minutes ? amount->value() / 60 : amount->value();
    if (resource == "gres/gpu") {
      (in_minutes ? limits.gpu_hours : limits.gpus) = value;
    } else if (resource == "cpu") {
      (in_minutes ? limits.cpu_hours : limits.cpus) = value;
    } else if (resource == "node" && !in_minutes) {
      limits.nodes = value;
    } else if (resource.starts_with("gres/gpu:") && !in_minutes) {
      const std::string_view type = split_once(resource, ':').second;
      limits.gpus_by_type[std::string(type)] = value * gpu_share_of(type);
    } else {
      note_once(site.ignored, fmt::format("{} on {}", cell.name, resource));
    }
  }
}

/// Returns whether the cell was one of the limits that accounts and QoS share.
bool read_group_limit(const Setting& cell, Limits& limits, SlurmSite& site) {
  if (cell.key == "grpjobs") {
    limits.jobs = cell.number();
  } else if (cell.key == "grptres" || cell.key == "grptresmins") {
    read_tres_limits(cell, cell.key == "grptresmins", limits, site);
  } else {
    return false;
  }
  return true;
}

Association read_association(const Statement& row, SlurmSite& site) {
  Association entry{std::string(trimmed(value_of(row, "account"))), std::string(value_of(row, "user"))};
  for (const Setting& cell : row) {
    if (cell.key == "share" || cell.key == "fairshare" || cell.key == "shares") {
      entry.shares = cell.has("parent") ? std::nullopt : std::optional(cell.number());
    } else if (cell.key == "parname" || cell.key == "parentname") {
      entry.parent = cell.value;
    } else if (cell.key == "maxjobs") {
      entry.max_jobs = cell.number();
    } else if (cell.key == "partition") {
      entry.partition = cell.value;
    } else if (!read_group_limit(cell, entry.limits, site) &&
               (cell.key.starts_with("grp") || cell.key.starts_with("max") || cell.key == "priority")) {
      note_once(site.ignored, cell.name + " of associations");
    }
  }
  return entry;
}

void read_qos_flags(const Setting& cell, Qos& qos, SlurmSite& site) {
  qos.over_partition = cell.has("overpartqos");
  qos.relative = cell.has("relative");
  qos.no_reserve = cell.has("noreserve");
  for (const auto flag : split(cell.value, ',')) {
    // The other flags in this list decide only which jobs are admitted.
    if (!contains(",overpartqos,relative,noreserve,denyonlimit,partitionmaxnodes,partitionminnodes,partitiontimelimit,"
                  "requiresreservation,",
                  ',' + lowercase(flag) + ','))
      note_once(site.ignored, fmt::format("{} of QoS: {}", cell.name, flag));
  }
}

bool read_qos_preemption(const Setting& cell, Qos& qos, SlurmSite& site) {
  if (cell.key == "preempt") {
    for (const auto name : split(cell.value, ',')) qos.preempts.emplace_back(trimmed(name));
  } else if (cell.key == "preemptmode") {
    qos.preempt_mode = preempt_mode_of(cell, site);
    if (qos.preempt_mode == PreemptMode::kOff) qos.preempt_mode.reset();  // for a QoS, Slurm takes OFF as CLUSTER
  } else if (cell.key == "gracetime") {
    qos.grace_time = time_of(cell);
  } else if (cell.key == "preemptexempttime") {
    qos.exempt_time = exempt_time_of(cell);
  } else {
    return false;
  }
  return true;
}

}  // namespace

void note_once(std::vector<std::string>& list, const std::string& setting) {
  if (std::ranges::find(list, setting) == list.end()) list.push_back(setting);
}

void read_associations(const std::filesystem::path& file, const std::string& cluster, SlurmSite& site) {
  const std::vector<Statement> rows = read_table(file, {"Account"}, "assoc tree", cluster);
  auto& associations = site.config.associations;
  std::vector<std::string> ancestors;
  for (const Statement& row : rows) {
    Association entry = read_association(row, site);
    if (entry.user.empty()) {
      ancestors.resize(std::min(ancestors.size(), value_of(row, "account").find_first_not_of(' ')));
      if (entry.parent.empty() && !ancestors.empty()) entry.parent = ancestors.back();
      ancestors.push_back(entry.account);
    }
    associations.push_back(std::move(entry));
  }
  const auto is_used = [&](const Association& account) {
    return std::ranges::count(associations, account.account, &Association::account) > 1 ||
           std::ranges::count(associations, account.account, &Association::parent) > 0 || account.account == "root";
  };
  if (std::ranges::all_of(associations, &std::string::empty, &Association::parent) &&
      !std::ranges::all_of(associations, is_used)) {
    site.warnings.push_back(
        fmt::format("{} does not give the account hierarchy, so every account is placed under the root. If "
                    "accounts are nested, export with: sacctmgr -P show assoc tree",
                    file.string()));
  }
}

void read_qos(const std::filesystem::path& file, SlurmSite& site) {
  for (const Statement& row : read_table(file, {"Name"}, "qos")) {
    Qos& qos = site.config.qos.emplace_back(Qos{.name = std::string(value_of(row, "name"))});
    for (const Setting& cell : row) {
      if (cell.key == "priority") {
        qos.priority = cell.number();
      } else if (cell.key == "usagefactor") {
        qos.usage_factor = cell.number();
      } else if (cell.key == "maxtrespu" || cell.key == "maxtrespa") {
        read_tres_limits(cell, false, cell.key == "maxtrespu" ? qos.per_user : qos.per_account, site);
      } else if (cell.key == "maxjobspu" || cell.key == "maxjobspa") {
        (cell.key == "maxjobspu" ? qos.per_user : qos.per_account).jobs = cell.number();
      } else if (cell.key == "flags") {
        read_qos_flags(cell, qos, site);
      } else if (!read_group_limit(cell, qos.total, site) && !read_qos_preemption(cell, qos, site) &&
                 cell.key != "name") {
        note_once(site.ignored, cell.name + " of QoS");
      }
    }
  }
}

}  // namespace rackcast::slurm
