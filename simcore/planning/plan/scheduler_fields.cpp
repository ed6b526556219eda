// The plan keys under "scheduler".
#include <algorithm>
#include <set>
#include <tuple>

#include "simcore/planning/plan/sections.hpp"
#include "simcore/scheduling/policy.hpp"

namespace rackcast::sections {
namespace {

constexpr double kMaxWeight = 4e9;

TableOf<Timers> timer_fields() {
  TableOf<Timers> t;
  t.add("sched_interval", &Timers::sched_interval, "Main cycle interval")
      .duration(kSecond, "s", 1)
      .help("How often the main scheduler examines the whole queue.");
  t.add("batch_sched_delay", &Timers::batch_sched_delay, "Scheduling delay")
      .duration(kSecond, "s", 0)
      .help("The shortest time between two runs of the main scheduler.");
  t.add("default_queue_depth", &Timers::default_queue_depth, "Queue depth")
      .range(1, 1e9)
      .help("The number of jobs that the main scheduler examines when a job arrives or ends.");
  t.add("bf_interval", &Timers::bf_interval, "Backfill interval")
      .duration(kSecond, "s", 1)
      .help("How often the backfill scheduler runs.");
  t.add("bf_resolution", &Timers::bf_resolution, "Backfill resolution")
      .duration(kSecond, "s", 1)
      .help("The time resolution of backfill reservations.");
  t.add("bf_window", &Timers::bf_window, "Backfill window")
      .duration(kMinute, "min", 1)
      .help("How far ahead the backfill scheduler plans.");
  t.add("bf_max_job_test", &Timers::bf_max_job_test, "Backfill depth")
      .range(1, 1e6)
      .help("The number of jobs that one backfill cycle examines.");
  t.add("bf_max_job_user", &Timers::bf_max_job_user, "Backfill depth per user")
      .range(0, 1e6)
      .help("The number of jobs per user that one backfill cycle examines; 0 means no limit.");
  t.add("bf_max_job_array_resv", &Timers::bf_max_job_array_resv, "Backfill depth per array")
      .range(0, 1e6)
      .help("The number of tasks of one job array for which a backfill cycle reserves nodes.");
  t.add("bf_batch_window", &Timers::bf_batch_window, "Backfill batch window")
      .duration(kSecond, "s", 0)
      .help(
          "Backfill takes the jobs that end within this window to end together, and doubles it for each further "
          "batch. A Slurm folder sets it to Slurm's 30 s.");
  return t;
}

TableOf<PrioritySpec> priority_fields() {
  TableOf<PrioritySpec> t;
  t.add("age", &PrioritySpec::age, "Age weight").range(0, kMaxWeight).help("The weight of time spent in the queue.");
  t.add("fair_share", &PrioritySpec::fair_share, "Fair-share weight")
      .range(0, kMaxWeight)
      .help("The weight of the user's fair-share factor.");
  t.add("job_size", &PrioritySpec::job_size, "Job size weight")
      .range(0, kMaxWeight)
      .help("The weight of the job's size.");
  t.add("partition", &PrioritySpec::partition, "Partition weight")
      .range(0, kMaxWeight)
      .help("The weight of the partition's priority.");
  t.add("qos", &PrioritySpec::qos, "QoS weight").range(0, kMaxWeight).help("The weight of the QoS priority.");
  t.add("favor_small", &PrioritySpec::favor_small, "Favour small jobs")
      .help("Gives the job size weight to small jobs instead of large ones.");
  t.add("max_age_days", &PrioritySpec::max_age, "Maximum age")
      .duration(kDay, "days", 0.0001)
      .help("The queue wait at which a job gets the full age weight.");
  t.add("half_life_days", &PrioritySpec::half_life, "Usage half-life")
      .duration(kDay, "days", 0)
      .help("The half-life of past usage, for fair share and hour limits; 0 means no decay.");
  t.add("reset_days", &PrioritySpec::reset_period, "Usage reset")
      .duration(kDay, "days", 0)
      .help("The interval at which past usage is reset to zero; 0 means never.");
  t.add("calc_period_minutes", &PrioritySpec::calc_period, "Priority update")
      .duration(kMinute, "min", 1)
      .help("How often priorities are recalculated.");
  return t;
}

TableOf<Billing> billing_fields() {
  TableOf<Billing> t({.cpu = 0});  // as in Slurm, naming any weight makes the unnamed ones zero
  t.shared_name = "billing";
  t.add("cpu", &Billing::cpu, "CPU weight")
      .range(0, 1e6)
      .always_written()
      .help("The fair-share usage charged per second for one CPU core.");
  t.add("gpu", &Billing::gpu, "GPU weight").range(0, 1e6).help("The fair-share usage charged per second for one GPU.");
  t.add("gpu_by_type", &Billing::gpu_by_type, "GPU weights by type")
      .range(0, 1e6)
      .help("The usage charged per second for one GPU of each type, in addition to the GPU weight.");
  t.add("memory_gb", &Billing::memory_gb, "Memory weight")
      .range(0, 1e6)
      .help("The fair-share usage charged per second for one GB of memory.");
  t.add("largest_only", &Billing::largest_only, "Charge only the largest")
      .help("Charges the largest of these instead of their sum, as Slurm's MAX_TRES does.");
  return t;
}

TableOf<Limits> limit_fields() {
  TableOf<Limits> t;
  t.shared_name = "limits";
  const auto add = [&t](const char* key, std::optional<double> Limits::* member, const char* label, const char* help) {
    t.add(key, member, label).range(0, 1e12).by_default("no limit").help(help);
  };
  add("gpus", &Limits::gpus, "GPUs", "The most GPUs in use at once.");
  add("cpus", &Limits::cpus, "CPU cores", "The most CPU cores in use at once.");
  add("nodes", &Limits::nodes, "Nodes", "The most nodes in use at once.");
  add("jobs", &Limits::jobs, "Jobs", "The most jobs running at once.");
  add("gpu_hours", &Limits::gpu_hours, "GPU-hours",
      "The most GPU-hours of past usage, which decays and resets as for fair share.");
  add("cpu_hours", &Limits::cpu_hours, "Core-hours",
      "The most core-hours of past usage, which decays and resets as for fair share.");
  t.add("gpus_by_type", &Limits::gpus_by_type, "GPUs by type")
      .range(0, 1e6)
      .by_default("no limit")
      .help("The most GPUs of each type in use at once by jobs that request that type.");
  return t;
}

TableOf<Association> association_fields() {
  TableOf<Association> t;
  t.add("account", &Association::account, "Account").required().help("The name of the account.");
  t.add("user", &Association::user, "User")
      .by_default("the whole account")
      .help("Makes the entry apply to one user of the account.");
  t.add("parent", &Association::parent, "Parent account")
      .by_default("root")
      .help("The parent account, which must come earlier in the list. An entry for a user has none.");
  t.add("shares", &Association::shares, "Shares")
      .range(0, kMaxWeight)
      .always_written()
      .help("The fair-share allocation, relative to entries with the same parent.");
  t.add("limits", &Association::limits, "Limits", limit_fields()).help("The usage limits of the account or user.");
  t.add("partition", &Association::partition, "Partition")
      .only_with("user", "only a user's entry can have a partition. Add the user, or remove this key.")
      .help("Makes a user's entry apply to that partition alone.");
  t.add("max_jobs", &Association::max_jobs, "Jobs per user")
      .range(0, 1e12)
      .by_default("as for the parent")
      .help("The most running jobs of the user, or of each user of the account.");
  return t;
}

void check_account_tree(const JsonField& json, const FieldScope& scope) {
  std::set<std::tuple<std::string, std::string, std::string>> seen;
  std::vector<std::string> accounts{"root"};
  auto association = scope.get<SchedulerSpec>().config.associations.begin();
  for (const JsonField& entry : json.elements()) {
    if (!seen.emplace(association->account, association->user, association->partition).second)
      entry.fail("this entry is listed twice. Keep one.");
    if (const auto parent = entry.find("parent")) {
      if (!association->user.empty()) parent->fail("a user's parent is the account. Remove this key.");
      (void)parent->one_of("parent (list it above)", accounts);
    }
    if (association->user.empty()) accounts.push_back(association->account);
    ++association;
  }
}

/// Adds the keys that say what happens to the preempted jobs of a QoS or a partition.
template <typename Rules>
void add_treatment(TableOf<Rules>& t) {
  t.add("preempt_mode", &Rules::preempt_mode, "When preempted")
      .one_of("mode", preempt_modes())
      .by_default("as for the scheduler")
      .help("What happens to its jobs when they are preempted.");
  t.add("grace_seconds", &Rules::grace_time, "Grace time")
      .duration(kSecond, "s", 0)
      .help("How long its jobs run on once they are preempted.");
}

void check_preempted_qos(const JsonField& json, const FieldScope& scope) {
  const std::vector<Qos>& all = scope.get<SchedulerSpec>().config.qos;
  std::vector<std::string> names(all.size());
  std::ranges::transform(all, names.begin(), &Qos::name);
  auto qos = all.begin();
  for (const JsonField& entry : json.elements()) {
    std::vector<std::string> below = qos->preempts;
    for (std::size_t next = 0; next < below.size(); ++next) {
      const std::string name = below[next];
      if (name == qos->name) entry.fail("this QoS preempts itself, directly or through others. Break that cycle.");
      if (next < qos->preempts.size() && std::ranges::count(names, name) == 0)
        entry.fail(unknown("QoS to preempt", name, names));
      for (const std::string& further : rules_named(all, name).preempts) {
        if (std::ranges::count(below, further) == 0) below.push_back(further);
      }
    }
    ++qos;
  }
}

FieldChoices qos_choices(const FieldScope& scope) {
  FieldChoices choices;
  for (const Qos& qos : scope.get<SchedulerSpec>().config.qos) choices.push_back({qos.name, qos.name});
  return choices;
}

FieldChoices other_qos_choices(const FieldScope& scope) {
  FieldChoices choices = qos_choices(scope);
  std::erase_if(choices, [&](const FieldChoice& choice) { return choice.id == scope.get<Qos>().name; });
  return choices;
}

TableOf<Qos> qos_fields() {
  TableOf<Qos> t;
  t.add("name", &Qos::name, "Name").required().help("The name of the QoS, as in the trace.");
  t.add("priority", &Qos::priority, "Priority")
      .range(0, kMaxWeight)
      .help("The priority of the QoS, relative to the others.");
  t.add("usage_factor", &Qos::usage_factor, "Usage factor")
      .range(0, 1e6)
      .help("Multiplies the usage that its jobs are charged.");
  t.add("limits", &Qos::total, "Limits", limit_fields()).help("The limits on all its jobs together.");
  t.add("limits_per_user", &Qos::per_user, "Limits per user", limit_fields()).help("The limits on each user's jobs.");
  t.add("limits_per_account", &Qos::per_account, "Limits per account", limit_fields())
      .help("The limits on each account's jobs.");
  t.add("over_partition", &Qos::over_partition, "Override the partition's QoS")
      .help("Its limits replace those of the partition's QoS, and not the reverse.");
  t.add("relative", &Qos::relative, "Limits are percentages")
      .help("Its limits on GPUs, cores and nodes are percentages of the cluster, or of the partition that has it.");
  t.add("no_reserve", &Qos::no_reserve, "No backfill reservations").help("Backfill reserves no nodes for its jobs.");
  t.add("preempts", &Qos::preempts, "Preempts")
      .or_single_item()
      .offers("name of another of the plan's QoS", other_qos_choices)
      .by_default("none")
      .help("The QoS whose jobs its jobs may preempt.");
  add_treatment(t);
  t.add("exempt_minutes", &Qos::exempt_time, "Exempt time")
      .duration(kMinute, "min", 0)
      .by_default("as for the scheduler")
      .help("How long its jobs run before they can be preempted.");
  return t;
}

TableOf<Partition> partition_fields() {
  TableOf<Partition> t;
  t.add("name", &Partition::name, "Name").required().help("The name of the partition, as in the trace.");
  t.add("tier", &Partition::tier, "Priority tier")
      .range(0, 65535)
      .help("Jobs of a higher tier go first, whatever their priority.");
  t.add("priority", &Partition::priority, "Priority")
      .range(0, 65535)
      .help("The priority of the partition, relative to the others.");
  t.add("qos", &Partition::qos, "QoS")
      .one_of("QoS", "name of one of the plan's QoS", qos_choices)
      .by_default("none")
      .help("The QoS whose limits apply to the partition.");
  t.add("billing", &Partition::billing, "Billing weights", billing_fields())
      .by_default("as for the scheduler")
      .help("The billing weights of the partition's jobs.");
  gpu_id(t.add("gpus", &Partition::gpus, "GPU models"))
      .by_default("all")
      .help("The GPU models of a candidate that the partition may use.");
  add_treatment(t);
  return t;
}

TableOf<SchedulerConfig> node_time_fields() {
  TableOf<SchedulerConfig> t;
  t.add("availability", &SchedulerConfig::availability, "Node availability")
      .percentage()
      .range(0.1, 1)
      .help("The share of node time that jobs can use.");
  t.add("limit_multiple", &SchedulerConfig::limit_multiple, "Default time limit factor")
      .range(1, 1000)
      .advanced()
      .help("A job with no time limit is given this multiple of its run time.");
  return t;
}

/// Returns the keys that a Slurm folder replaces.
TableOf<SchedulerConfig> slurm_rule_fields() {
  TableOf<SchedulerConfig> t;
  t.add("timers", &SchedulerConfig::timers, "Timers", timer_fields())
      .help("Slurm's SchedulerParameters, with its units and defaults.");
  t.add("priority", &SchedulerConfig::priority, "Job priority", priority_fields())
      .help("Slurm's multifactor priority. With no weights, jobs are queued in order of arrival.");
  t.add("billing", &SchedulerConfig::billing, "Billing weights", billing_fields())
      .by_default("CPU time only")
      .help("The weights with which resources count as fair-share usage.");
  t.add("accounts", &SchedulerConfig::associations, "Accounts", association_fields())
      .check(check_account_tree)
      .help("The accounts and their users, with shares and limits.");
  t.add("qos", &SchedulerConfig::qos, "QoS", qos_fields()).check(check_preempted_qos).help("The qualities of service.");
  t.add("partitions", &SchedulerConfig::partitions, "Partitions", partition_fields()).help("The partitions.");
  t.add("preemption", &SchedulerConfig::preemption, "Preemption", preemption_fields())
      .see("sites.md")
      .help("Which jobs may stop others to take their nodes.");
  return t;
}

void refuse_rules_beside_slurm(const JsonField& json, const FieldScope& /*scope*/) {
  static const auto rules = slurm_rule_fields();
  if (!json.find("slurm")) return;
  for (const Field& field : rules.fields) {
    if (const auto rule = json.find(field.key))
      rule->fail("the \"slurm\" folder sets this already. Remove one of the two.");
  }
}

std::string default_policy(const FieldScope& scope) {
  return scope.get<SchedulerSpec>().slurm ? "as in slurm.conf" : name_of(SchedulerConfig{}.policy);
}

}  // namespace

TableOf<SchedulerSpec> scheduler_fields() {
  FieldChoices policies;
  for (const PolicyType& policy : policy_types()) policies.push_back({policy.name, policy.label, policy.description});
  TableOf<SchedulerSpec> t;
  t.add("policy", &SchedulerSpec::policy, "Policy")
      .one_of("policy", policies)
      .by_default(default_policy)
      .help("The scheduling policy. It overrides the one in slurm.conf.");
  t.add("slurm", &SchedulerSpec::slurm, "Slurm folder")
      .reads(slurm_site_files)
      .see("traces.md")
      .help(
          "A folder with slurm.conf and sacctmgr's tables. It replaces the timers, priority, billing, accounts, QoS, "
          "partitions and preemption.");
  t.include(&SchedulerSpec::config, node_time_fields());
  t.add("keep_gpu_types", &SchedulerSpec::keep_gpu_types, "Keep jobs on the GPU type that they requested")
      .advanced()
      .help("A job that requested a GPU type runs only on that type, if the candidate has it.");
  t.add("maintenance", &SchedulerSpec::maintenance, "Regular maintenance", maintenance_fields())
      .see("sites.md")
      .help("Regular windows in which all nodes are reserved. They replace the maintenance that the trace had.");
  t.add("outages", &SchedulerSpec::outages, "Outages", outage_fields())
      .see("sites.md")
      .help("The times within the trace in which nodes were out of service.");
  t.include(&SchedulerSpec::config, slurm_rule_fields());
  t.prepare = refuse_rules_beside_slurm;
  return t;
}

}  // namespace rackcast::sections
