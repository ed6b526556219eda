#include "simcore/scheduling/slurm/conf_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/scheduling/slurm/sacctmgr.hpp"
#include "workloads/readers/slurm/slurm_values.hpp"

namespace rackcast::slurm {
namespace {

bool affects_scheduling(std::string_view key) {
  return std::ranges::any_of(split("priority preempt topology sched select license overtime suspendtime resumetimeout "
                                   "completewait jobsubmit fairshare maxjobcount reservation downnodes",
                                   ' '),
                             [&](std::string_view start) { return key.starts_with(start); });
}

/// Reads a number of seconds, which scontrol follows with "sec".
Seconds seconds_of(Setting setting) {
  setting.value = std::string(split_once(setting.value, ' ').first);
  return Seconds(setting.number(0, 1e9));
}

}  // namespace

Seconds time_of(const Setting& setting, Seconds least) {
  const auto time = parse_slurm_time(setting.value);
  if (!time || *time < least)
    setting.fail(fmt::format("found {}. Write minutes, H:M:S or D-H.", in_quotes(setting.value)));
  return *time;
}

Seconds exempt_time_of(const Setting& setting) {
  const bool is_off = contains(" -1 none infinite unlimited ", ' ' + lowercase(setting.value) + ' ');
  return is_off ? Seconds{} : time_of(setting);
}

std::optional<PreemptMode> preempt_mode_of(const Setting& setting, SlurmSite& site) {
  const std::map<std::string, PreemptMode> modes{{"off", PreemptMode::kOff},
                                                 {"requeue", PreemptMode::kRequeue},
                                                 {"cancel", PreemptMode::kCancel},
                                                 {"suspend", PreemptMode::kSuspend},
                                                 {"on", PreemptMode::kSuspend}};
  std::optional<PreemptMode> mode;
  for (const auto entry : split(setting.value, ',')) {
    const std::string word = lowercase(trimmed(entry));
    if (modes.contains(word)) {
      mode = modes.at(word);
    } else if (word == "within" || word == "priority" || (word == "gang" && !setting.has("suspend"))) {
      note_once(site.ignored, fmt::format("{}: {}", setting.name, entry));
    } else if (word != "gang" && word != "cluster") {
      setting.fail(fmt::format("found {}. Write OFF, CANCEL, REQUEUE or SUSPEND,GANG.", in_quotes(entry)));
    }
  }
  return mode;
}

bool RuleReader::read_preemption(const Setting& setting) {
  Preemption& preemption = site_.config.preemption;
  if (setting.key == "preempttype") {
    if (setting.has("preempt/qos")) preemption.by = PreemptBy::kQos;
    if (setting.has("preempt/partition_prio")) preemption.by = PreemptBy::kPartition;
    return preemption.by || setting.has("preempt/none");
  }
  if (setting.key == "preemptmode") {
    preempt_mode_ = preempt_mode_of(setting, site_);
  } else if (setting.key == "preemptexempttime") {
    preemption.exempt_time = exempt_time_of(setting);
  } else if (setting.key == "preemptparameters") {
    preemption.youngest_first |= setting.has("youngest_first");
    return lowercase(setting.value) == "youngest_first";
  } else if (setting.key == "jobrequeue") {
    may_requeue_ = setting.value != "0";
  } else if (setting.key == "killwait" || setting.key == "messagetimeout") {
    (setting.key == "killwait" ? kill_wait_ : message_timeout_) = seconds_of(setting);
  } else if (setting.key == "authinfo" && contains(setting.value, "cred_expire=")) {
    for (const auto entry : split(setting.value, ',')) {
      if (const auto [name, value] = split_once(entry, '='); name == "cred_expire")
        credential_lifetime_ = seconds_of({setting.name, setting.key, std::string(value), setting.place});
    }
  } else {
    return false;
  }
  return true;
}

void RuleReader::finish() {
  SchedulerConfig& config = site_.config;
  PrioritySpec& priority = config.priority;
  if (!multifactor_) priority.age = priority.fair_share = priority.job_size = priority.partition = priority.qos = 0;
  if (priority.fair_share > 0 && config.associations.empty()) {
    site_.warnings.emplace_back("With no sacctmgr-assoc.txt, every account and user gets an equal fair share.");
  }
  // With bf_window_linear, the batches stay so small that they hardly matter.
  config.timers.bf_batch_window = has_linear_windows_ ? Seconds{} : Seconds(30);
  Preemption& preemption = config.preemption;
  preemption.by = preemption.by.value_or(PreemptBy::kNone);
  preemption.mode = preempt_mode_.value_or(PreemptMode::kOff);
  preemption.requeue_delay = requeue_delay_.value_or(credential_lifetime_) + kSecond;
  preemption.retry_delay = std::max(kSecond, kill_wait_ + message_timeout_);
  if (!may_requeue_) replace_preempt_mode(config, PreemptMode::kRequeue, PreemptMode::kCancel);
  if (enforces_limits_) return;
  bool dropped = false;
  const auto drop = [&](Limits& limits) { dropped = std::exchange(limits, {}) != Limits{} || dropped; };
  for (Association& entry : config.associations) {
    drop(entry.limits);
    dropped = std::exchange(entry.max_jobs, {}) || dropped;
  }
  for (Qos& qos : config.qos) drop(qos.total), drop(qos.per_user), drop(qos.per_account);
  if (dropped) site_.ignored.emplace_back("the limits in sacctmgr, since AccountingStorageEnforce lacks \"limits\"");
}

void RuleReader::read_scheduler_parameters(const Setting& list) {
  Timers& timers = site_.config.timers;
  const std::map<std::string, Seconds*> times{{"sched_interval", &timers.sched_interval},
                                              {"bf_interval", &timers.bf_interval},
                                              {"bf_resolution", &timers.bf_resolution}};
  const std::map<std::string, int*> counts{{"default_queue_depth", &timers.default_queue_depth},
                                           {"bf_max_job_test", &timers.bf_max_job_test},
                                           {"bf_max_job_user", &timers.bf_max_job_user},
                                           {"bf_max_job_array_resv", &timers.bf_max_job_array_resv}};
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
    } else if (option.key == "preempt_youngest_first") {
      site_.config.preemption.youngest_first = true;
    } else if (option.key == "bf_window_linear") {
      has_linear_windows_ = true;
    } else if (option.key == "requeue_delay") {
      requeue_delay_ = seconds_of(option);
    } else if (option.key == "bf_window") {
      timers.bf_window = option.number(1, 1e6) * kMinute;
    } else if (option.key != "bf_continue" && !entry.empty()) {  // a simulated cycle is never interrupted
      note_once(site_.ignored, fmt::format("{}: {}", list.name, entry));
    }
  }
}

bool RuleReader::read_priority(const Setting& setting) {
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

void RuleReader::read(const Setting& setting) {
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
  } else if (key.starts_with("priority") ? !read_priority(setting) : !read_preemption(setting)) {
    affects_scheduling(key) ? note_once(site_.ignored, setting.text()) : note_once(site_.unrelated, setting.name);
  }
}

Billing RuleReader::read_billing(const Setting& setting) {
  Billing billing{.cpu = 0, .largest_only = site_.config.billing.largest_only};
  for (const auto entry : split(setting.value, ',')) {
    const auto [name, text] = split_once(trimmed(entry), '=');
    const std::string resource = lowercase(name);
    const std::size_t digits = std::min(text.find_first_not_of("0123456789."), text.size());
    const auto weight = to_number(text.substr(0, digits));
    const auto per = parse_size('1' + std::string(text.substr(digits)), kMebibyte);  // Mem=0.25G is a quarter per GiB
    if (!weight || !per) setting.fail(fmt::format("{} is not a weight. Write it as in GRES/gpu=8.", in_quotes(entry)));
    if (resource == "cpu") {
      billing.cpu = *weight;
    } else if (resource == "mem") {
      billing.memory_gb = *weight * (kGibibyte / *per);
    } else if (resource == "gres/gpu") {
      billing.gpu = *weight;
    } else if (resource.starts_with("gres/gpu:")) {
      billing.gpu_by_type[std::string(split_once(resource, ':').second)] = *weight;
    } else {
      note_once(site_.ignored, fmt::format("{}: {}", setting.name, name));
    }
  }
  return billing;
}

bool RuleReader::read_for_partition(const Setting& setting, Partition& partition) {
  const std::string& key = setting.key;
  if (key == "priority" || key == "prioritytier") partition.tier = static_cast<int>(setting.number(0, 65535));
  if (key == "priority" || key == "priorityjobfactor") partition.priority = setting.number(0, 65535);
  if (key == "qos") {
    partition.qos = setting.value;
  } else if (key == "tresbillingweights") {
    partition.billing = read_billing(setting);
  } else if (key == "preemptmode") {
    partition.preempt_mode = preempt_mode_of(setting, site_);
  } else if (key == "gracetime") {
    partition.grace_time = seconds_of(setting);
  } else {
    return key.starts_with("priority");
  }
  return true;
}

}  // namespace rackcast::slurm
