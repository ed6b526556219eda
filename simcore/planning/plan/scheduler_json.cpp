#include "simcore/planning/plan/scheduler_json.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/plan/json_writer.hpp"
#include "simcore/scheduling/fair_tree.hpp"

namespace rackcast {
namespace {

using Json = JsonWriter::Json;

constexpr double kHighestWeight = 4e9;

void read_time(const JsonField& object, std::string_view key, Seconds& target, Seconds unit, double least) {
  if (const auto field = object.find(key)) target = field->number(least, 10 * kYear / unit) * unit;
}

Timers read_timers(const JsonField& field) {
  field.allow({"sched_interval", "batch_sched_delay", "default_queue_depth", "bf_interval", "bf_resolution",
               "bf_window", "bf_max_job_test", "bf_max_job_user"});
  Timers timers;
  read_time(field, "sched_interval", timers.sched_interval, kSecond, 1);
  read_time(field, "batch_sched_delay", timers.batch_sched_delay, kSecond, 0);
  read_time(field, "bf_interval", timers.bf_interval, kSecond, 1);
  read_time(field, "bf_resolution", timers.bf_resolution, kSecond, 1);
  read_time(field, "bf_window", timers.bf_window, kMinute, 1);
  field.read("default_queue_depth", timers.default_queue_depth, 1, 1e9);
  field.read("bf_max_job_test", timers.bf_max_job_test, 1, 1e6);
  field.read("bf_max_job_user", timers.bf_max_job_user, 0, 1e6);
  return timers;
}

Json write_timers(const Timers& t) {
  const Timers u;
  return JsonWriter()
      .put("sched_interval", t.sched_interval.value(), u.sched_interval.value())
      .put("batch_sched_delay", t.batch_sched_delay.value(), u.batch_sched_delay.value())
      .put("default_queue_depth", t.default_queue_depth, u.default_queue_depth)
      .put("bf_interval", t.bf_interval.value(), u.bf_interval.value())
      .put("bf_resolution", t.bf_resolution.value(), u.bf_resolution.value())
      .put("bf_window", t.bf_window / kMinute, u.bf_window / kMinute)
      .put("bf_max_job_test", t.bf_max_job_test, u.bf_max_job_test)
      .put("bf_max_job_user", t.bf_max_job_user, u.bf_max_job_user)
      .done();
}

PrioritySpec read_priority(const JsonField& field) {
  field.allow({"age", "fair_share", "job_size", "partition", "qos", "favor_small", "max_age_days", "half_life_days",
               "reset_days", "calc_period_minutes"});
  PrioritySpec spec;
  field.read("age", spec.age, 0, kHighestWeight);
  field.read("fair_share", spec.fair_share, 0, kHighestWeight);
  field.read("job_size", spec.job_size, 0, kHighestWeight);
  field.read("partition", spec.partition, 0, kHighestWeight);
  field.read("qos", spec.qos, 0, kHighestWeight);
  field.read("favor_small", spec.favor_small);
  read_time(field, "max_age_days", spec.max_age, kDay, 0.0001);
  read_time(field, "half_life_days", spec.half_life, kDay, 0);
  read_time(field, "reset_days", spec.reset_period, kDay, 0);
  read_time(field, "calc_period_minutes", spec.calc_period, kMinute, 1);
  return spec;
}

Json write_priority(const PrioritySpec& p) {
  const PrioritySpec u;
  return JsonWriter()
      .put("age", p.age, u.age)
      .put("fair_share", p.fair_share, u.fair_share)
      .put("job_size", p.job_size, u.job_size)
      .put("partition", p.partition, u.partition)
      .put("qos", p.qos, u.qos)
      .put("favor_small", p.favor_small, u.favor_small)
      .put("max_age_days", p.max_age / kDay, u.max_age / kDay)
      .put("half_life_days", p.half_life / kDay, u.half_life / kDay)
      .put("reset_days", p.reset_period / kDay, u.reset_period / kDay)
      .put("calc_period_minutes", p.calc_period / kMinute, u.calc_period / kMinute)
      .done();
}

Billing read_billing(const JsonField& field) {
  field.allow({"cpu", "gpu", "memory_gb", "largest_only"});
  Billing billing{.cpu = 0};
  field.read("cpu", billing.cpu, 0, 1e6);
  field.read("gpu", billing.gpu, 0, 1e6);
  field.read("memory_gb", billing.memory_gb, 0, 1e6);
  field.read("largest_only", billing.largest_only);
  return billing;
}

Json write_billing(const Billing& b) {
  return JsonWriter()
      .put("cpu", b.cpu)
      .put("gpu", b.gpu, 0.0)
      .put("memory_gb", b.memory_gb, 0.0)
      .put("largest_only", b.largest_only, false)
      .done();
}

Limits read_limits(const JsonField& owner, std::string_view key) {
  Limits limits;
  const auto field = owner.find(key);
  if (!field) return limits;
  field->allow({"gpus", "cpus", "nodes", "jobs", "gpu_hours", "cpu_hours", "gpus_by_type"});
  for (const auto& [name, limit] : {std::pair{"gpus", &limits.gpus},
                                    {"cpus", &limits.cpus},
                                    {"nodes", &limits.nodes},
                                    {"jobs", &limits.jobs},
                                    {"gpu_hours", &limits.gpu_hours},
                                    {"cpu_hours", &limits.cpu_hours}}) {
    field->read(name, *limit, 0, 1e12);
  }
  if (const auto typed = field->find("gpus_by_type")) {
    for (const auto& [type, count] : typed->members()) limits.gpus_by_type[type] = count.number(0, 1e6);
  }
  return limits;
}

Json write_limits(const Limits& l) {
  return JsonWriter()
      .put("gpus", l.gpus)
      .put("cpus", l.cpus)
      .put("nodes", l.nodes)
      .put("jobs", l.jobs)
      .put("gpu_hours", l.gpu_hours)
      .put("cpu_hours", l.cpu_hours)
      .put("gpus_by_type", l.gpus_by_type)
      .done();
}

void read_associations(const JsonField& scheduler, std::vector<Association>& associations) {
  const std::vector<JsonField> entries = scheduler.list("accounts");
  std::vector<std::string> accounts{"root"};
  for (const JsonField& entry : entries) {
    entry.allow({"account", "user", "parent", "shares", "limits"});
    Association association{.account = entry.at("account").text(), .limits = read_limits(entry, "limits")};
    entry.read("user", association.user);
    entry.read("shares", association.shares, 0, kHighestWeight);
    if (find_association(associations, association.account, association.user) != nullptr)
      entry.fail("this entry stands twice. Keep one.");
    if (const auto parent = entry.find("parent")) {
      if (!association.user.empty()) parent->fail("a user's parent is the account. Remove this key.");
      association.parent = parent->one_of("parent (list it above)", accounts);
    }
    if (association.user.empty()) accounts.push_back(association.account);
    associations.push_back(std::move(association));
  }
}

Json write_association(const Association& a) {
  return JsonWriter()
      .put("account", a.account)
      .put("user", a.user, {})
      .put("parent", a.parent, {})
      .put("shares", a.shares)
      .put("limits", write_limits(a.limits))
      .done();
}

Qos read_qos(const JsonField& field) {
  field.allow({"name", "priority", "usage_factor", "limits", "limits_per_user", "limits_per_account"});
  Qos qos{.name = field.at("name").text(),
          .total = read_limits(field, "limits"),
          .per_user = read_limits(field, "limits_per_user"),
          .per_account = read_limits(field, "limits_per_account")};
  field.read("priority", qos.priority, 0, kHighestWeight);
  field.read("usage_factor", qos.usage_factor, 0, 1e6);
  return qos;
}

Json write_qos(const Qos& q) {
  return JsonWriter()
      .put("name", q.name)
      .put("priority", q.priority, 0.0)
      .put("usage_factor", q.usage_factor, 1.0)
      .put("limits", write_limits(q.total))
      .put("limits_per_user", write_limits(q.per_user))
      .put("limits_per_account", write_limits(q.per_account))
      .done();
}

Partition read_partition(const JsonField& field, const std::vector<Qos>& all_qos, const Catalog& catalog) {
  field.allow({"name", "tier", "priority", "qos", "billing", "gpus"});
  Partition partition{.name = field.at("name").text()};
  field.read("tier", partition.tier, 0, 65535);
  field.read("priority", partition.priority, 0, 65535);
  if (const auto qos = field.find("qos")) {
    std::vector<std::string> names;
    std::ranges::transform(all_qos, std::back_inserter(names), &Qos::name);
    partition.qos = qos->one_of("QoS", names);
  }
  if (const auto billing = field.find("billing")) partition.billing = read_billing(*billing);
  for (const JsonField& gpu : field.list("gpus")) partition.gpus.push_back(gpu.one_of("GPU", catalog.gpus.ids()));
  return partition;
}

Json write_partition(const Partition& p) {
  return JsonWriter()
      .put("name", p.name)
      .put("tier", p.tier, 1)
      .put("priority", p.priority, 1.0)
      .put("qos", p.qos, {})
      .put("billing", p.billing ? write_billing(*p.billing) : Json())
      .put("gpus", p.gpus)
      .done();
}

}  // namespace

SchedulerSpec read_scheduler(const JsonField& field, const std::filesystem::path& folder, const Catalog& catalog) {
  field.allow({"policy", "slurm", "availability", "limit_multiple", "keep_gpu_types", "timers", "priority", "billing",
               "accounts", "qos", "partitions"});
  SchedulerSpec spec;
  SchedulerConfig& config = spec.config;
  if (const auto policy = field.find("policy")) spec.policy = policy_named(policy->one_of("policy", policy_names()));
  if (const auto slurm = field.find("slurm")) {
    spec.slurm = folder / slurm->text();
    for (const char* key : {"timers", "priority", "billing", "accounts", "qos", "partitions"}) {
      if (const auto rival = field.find(key))
        rival->fail("the \"slurm\" folder sets this already. Remove one of the two.");
    }
  }
  field.read("availability", config.availability, 0.1, 1);
  field.read("limit_multiple", config.limit_multiple, 1, 1000);
  field.read("keep_gpu_types", spec.keep_gpu_types);
  if (const auto timers = field.find("timers")) config.timers = read_timers(*timers);
  if (const auto priority = field.find("priority")) config.priority = read_priority(*priority);
  if (const auto billing = field.find("billing")) config.billing = read_billing(*billing);
  read_associations(field, config.associations);
  for (const JsonField& entry : field.list("qos")) config.qos.push_back(read_qos(entry));
  for (const JsonField& entry : field.list("partitions"))
    config.partitions.push_back(read_partition(entry, config.qos, catalog));
  return spec;
}

Json write_scheduler(const SchedulerSpec& spec, const std::filesystem::path& folder) {
  const SchedulerConfig& config = spec.config;
  const SchedulerConfig usual;
  JsonWriter out;
  if (spec.policy) out.put("policy", name_of(*spec.policy));
  if (spec.slurm) out.put("slurm", path_from(folder, *spec.slurm));
  return out.put("availability", config.availability, usual.availability)
      .put("limit_multiple", config.limit_multiple, usual.limit_multiple)
      .put("keep_gpu_types", spec.keep_gpu_types, false)
      .put("timers", write_timers(config.timers))
      .put("priority", write_priority(config.priority))
      .put("billing", write_billing(config.billing), write_billing(usual.billing))
      .put_each("accounts", config.associations, write_association)
      .put_each("qos", config.qos, write_qos)
      .put_each("partitions", config.partitions, write_partition)
      .done();
}

}  // namespace rackcast
