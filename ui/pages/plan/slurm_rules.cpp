#include "ui/pages/plan/slurm_rules.hpp"

#include <QLabel>
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/forms/plan_paths.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// The scheduler's settings with a Slurm folder's rules as their own, and what differs from the folder.
struct CopiedRules {
  SchedulerSpec scheduler;
  QStringList differences;
};

/// Lists every QoS that is only named, as a plan must. Such a QoS has the default rules either way.
void add_named_qos(SchedulerConfig& config) {
  std::vector<std::string> named;
  named.reserve(config.partitions.size());
  for (const Partition& partition : config.partitions) named.push_back(partition.qos);
  for (Qos& qos : config.qos) {
    std::erase(qos.preempts, "");
    named.insert(named.end(), qos.preempts.begin(), qos.preempts.end());
  }
  for (const std::string& name : named) {
    if (!name.empty() && std::ranges::count(config.qos, name, &Qos::name) == 0) config.qos.push_back({name});
  }
}

void adapt_accounts(std::vector<Association>& accounts, QStringList& differences) {
  for (Association& entry : accounts) {
    if (!entry.user.empty()) entry.parent.clear();
    if (!entry.shares) differences << QObject::tr("Entries that take their parent's share get one share each.");
    entry.shares = entry.shares.value_or(1);
    // A replay lifts these limits too, because the accounts were open when their jobs ran.
    if (entry.limits.jobs == 0) entry.limits.jobs.reset();
    if (entry.max_jobs == 0) entry.max_jobs.reset();
  }
  differences.removeDuplicates();
}

CopiedRules copied_rules(const Plan& plan, const SlurmSite& site) {
  CopiedRules copy{plan.scheduler};
  copy.scheduler.slurm.reset();
  copy.scheduler.config = site.config;
  copy.scheduler.policy = std::exchange(copy.scheduler.config.policy, SchedulerConfig{}.policy);
  add_named_qos(copy.scheduler.config);
  adapt_accounts(copy.scheduler.config.associations, copy.differences);
  if (!site.calendar.outages.empty())
    copy.differences << QObject::tr("The outages and reservations in Slurm's tables are not copied.");
  if (!plan.existing && !plan.today)
    copy.differences << QObject::tr("The nodes are not copied. Import them on the Hardware tab to keep the backtest.");
  return copy;
}

std::string text_of(const QString& text) { return text.toStdString(); }

TextTable partition_table(const SlurmSite& site) {
  TextTable table{
      .header = {text_of(QObject::tr("Partition")), text_of(QObject::tr("Nodes")),
                 text_of(QObject::tr("Priority tier")), text_of(QObject::tr("Priority")), text_of(QObject::tr("QoS"))},
      .alignment = "lrrrl"};
  for (const Partition& partition : site.config.partitions) {
    const auto nodes = site.partitions.find(partition.name);
    table.rows.push_back(
        {partition.name, nodes == site.partitions.end() ? "" : grouped(static_cast<double>(nodes->second.nodes.size())),
         grouped(partition.tier), grouped(partition.priority), partition.qos});
  }
  return table;
}

TextTable qos_table(const SlurmSite& site) {
  TextTable table{
      .header = {text_of(QObject::tr("QoS")), text_of(QObject::tr("Priority")), text_of(QObject::tr("GPUs in all")),
                 text_of(QObject::tr("GPUs per user")), text_of(QObject::tr("Preempts"))},
      .alignment = "lrrrl"};
  for (const Qos& qos : site.config.qos) {
    const auto limit = [&](const Limits& limits) {
      return limits.gpus ? grouped(*limits.gpus) + (qos.relative ? "%" : "") : text_of(QObject::tr("no limit"));
    };
    table.rows.push_back(
        {qos.name, grouped(qos.priority), limit(qos.total), limit(qos.per_user), listed(qos.preempts, "and")});
  }
  return table;
}

void add_rule_table(PlanForm& form, const QString& title, const TextTable& table, const char* path) {
  form.section(title, table.rows.empty() ? QObject::tr("The Slurm folder lists none.") : QString());
  if (table.rows.empty()) return;
  auto* view = new TextTableView(table);
  view->setAccessibleName(title);
  form.add(with_path(view, path));
}

void add_copy_button(PlanForm& form, PlanDocument& document, const SlurmSite& site) {
  QStringList lines{
      QObject::tr("These rules, and the accounts, priorities and timers, are read from the Slurm folder. "
                  "To try other rules, copy them into the plan, which then no longer reads the folder.")};
  form.add(make_label((lines + copied_rules(document.plan(), site).differences).join(' '), Tone::kCard));
  QLabel* error = make_label({}, Tone::kError);
  const auto copy = [&document, error] {
    try {
      const SlurmSite now = load_scheduler(document.plan().scheduler);  // the policy may have been changed meanwhile
      const Plan rules_alone{.workload = {.traces = {"trace"}},
                             .scheduler = copied_rules(document.plan(), now).scheduler};
      (void)parse_plan(to_json_text(rules_alone, {}), text_of(QObject::tr("Not copied")), {}, document.catalog());
      document.restructure([&](Plan& plan) { plan.scheduler = rules_alone.scheduler; });
    } catch (const InputError& refusal) {
      show_text(error, for_window(refusal.what()));
    }
  };
  form.add(button_row({{QObject::tr("Copy into the plan for editing"), copy}}));
  form.add(error);
}

}  // namespace

void add_slurm_rules(PlanForm& form, PlanDocument& document) {
  try {
    const SlurmSite site = load_scheduler(document.plan().scheduler);
    add_copy_button(form, document, site);
    add_rule_table(form, QObject::tr("Partitions"), partition_table(site), "scheduler.partitions");
    add_rule_table(form, QObject::tr("Qualities of service (QoS)"), qos_table(site), "scheduler.qos");
  } catch (const InputError& error) {
    QLabel* label = make_label(for_window(error.what()), Tone::kError);
    label->setMinimumWidth(1);  // a long path must not widen the page
    form.add(label);
  }
}

}  // namespace rackcast::ui
