#include "ui/pages/plan/scheduler_page.hpp"

#include <QVBoxLayout>
#include <algorithm>

#include "ui/pages/plan/slurm_rules.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {
namespace {

/// Returns `stem`, or that with the first number that no item has as its name.
template <typename Item>
std::string unused_name(const std::vector<Item>& items, std::string Item::* name, const std::string& stem) {
  std::string unused = stem;
  for (int number = 2; std::ranges::count(items, unused, name) > 0; ++number) unused = stem + std::to_string(number);
  return unused;
}

/// Points everything that names a QoS to another name, or with an empty one to nothing.
void redirect_qos(Plan& plan, const std::string& from, const std::string& to) {
  const auto redirect = [&](std::vector<std::string>& names) {
    to.empty() ? void(std::erase(names, from)) : void(std::ranges::replace(names, from, to));
  };
  for (Qos& qos : plan.scheduler.config.qos) redirect(qos.preempts);
  for (Partition& partition : plan.scheduler.config.partitions) {
    if (partition.qos == from) partition.qos = to;
  }
}

/// Returns a box for the name of a QoS. The partitions and the other QoS that name it follow a new name.
QWidget* qos_name_box(PlanForm& form, std::size_t row) {
  // They keep the last name that meant this QoS alone, so that typing past another name does not merge the two.
  const auto known_as = std::make_shared<std::string>(form.shown_plan().scheduler.config.qos[row].name);
  return form.text_box(*known_as, {}, [known_as, row](Plan& plan, const std::string& name) {
    std::vector<Qos>& all = plan.scheduler.config.qos;
    if (name.empty()) return;
    all.at(row).name = name;
    if (std::ranges::count(all, name, &Qos::name) > 1) return;
    if (std::ranges::count(all, *known_as, &Qos::name) == 0) redirect_qos(plan, *known_as, name);
    *known_as = name;
  });
}

void add_partitions_and_qos(PlanForm& form, FieldForm& scheduler, OpenRows& open) {
  const SchedulerConfig& shown = form.shown_plan().scheduler.config;
  form.section(
      QObject::tr("Partitions"),
      QObject::tr("Use the names that the jobs have. A partition that is not listed has no rules of its own."));
  scheduler.list("partitions", QObject::tr("Add a partition"),
                 Partition{unused_name(shown.partitions, &Partition::name, "gpu")},
                 {.columns = {"name", "tier", "qos", "gpus"}, .item_name = QObject::tr("partition"), .open = &open});
  form.section(QObject::tr("Qualities of service (QoS)"),
               QObject::tr("A QoS sets the priority and the limits of its jobs, and whose jobs they may preempt."));
  ListLayout layout{
      .columns = {"name", "priority", "preempts", "preempt_mode"}, .item_name = QObject::tr("QoS"), .open = &open};
  layout.editor = [&](const FieldForm&, const Field& field, std::size_t row) {
    return field.key == "name" ? qos_name_box(form, row) : nullptr;
  };
  layout.before_removal = [](Plan& plan, std::size_t row) {
    const std::string name = plan.scheduler.config.qos.at(row).name;
    if (std::ranges::count(plan.scheduler.config.qos, name, &Qos::name) == 1) redirect_qos(plan, name, {});
  };
  scheduler.list("qos", QObject::tr("Add a QoS"), Qos{unused_name(shown.qos, &Qos::name, "normal")}, layout);
}

}  // namespace

SchedulerPage::SchedulerPage(PlanDocument& document) : document_(document) {
  std::tie(settings_, lists_) = make_columns(this, 2, 3);
  rebuild_with_plan(document, this, [this] {
    build_settings();
    build_lists();
  });
}

void SchedulerPage::build_settings() {
  QVBoxLayout* column = refill(settings_);
  PlanForm form(document_, column);
  const FieldForm plan(form);
  FieldForm scheduler = plan.child("scheduler");
  const bool has_own_rules = !document_.plan().scheduler.slurm;
  form.section(tr("Scheduler"));
  scheduler.row("slurm", form.slurm_folder());
  scheduler.basic_rows();
  scheduler.optional_rows("maintenance", tr("As the trace had it"), tr("Regular windows for all nodes"));
  form.section(tr("Filler"), tr("Preemptible work that the site need not buy or rent for."));
  plan.child("workload").child("filler").other_rows();
  if (has_own_rules) {
    form.advanced("preemption", [&] { scheduler.child("preemption").other_rows(); }, tr("Preemption"));
    const auto add_priority = [&] {
      form.add(make_label(tr("With no weights, jobs are queued in order of arrival."), Tone::kQuiet));
      scheduler.child("priority").other_rows();
    };
    form.advanced("priority", add_priority, tr("Job priority"));
  }
  form.advanced("scheduler", [&] {
    scheduler.other_rows();
    if (!has_own_rules) return;
    form.section(tr("Timers"));
    scheduler.child("timers").other_rows();
    form.section(tr("Billing weights"));
    scheduler.child("billing").other_rows();
  });
  column->addStretch();
}

void SchedulerPage::build_lists() {
  QVBoxLayout* column = refill(lists_);
  PlanForm form(document_, column);
  FieldForm scheduler = FieldForm(form).child("scheduler");
  if (document_.plan().scheduler.slurm) {
    add_slurm_rules(form, document_);
  } else {
    add_partitions_and_qos(form, scheduler, open_);
    const auto add_accounts = [&] {
      const auto& accounts = document_.plan().scheduler.config.associations;
      scheduler.list("accounts", tr("Add an account or a user"),
                     Association{unused_name(accounts, &Association::account, "account")},
                     {.columns = {"account", "user", "parent", "shares"}, .item_name = tr("account"), .open = &open_});
    };
    form.advanced("accounts", add_accounts, tr("Accounts and their limits"));
  }
  const auto add_downtime = [&] {
    form.add(make_label(tr("Slurm's tables of events give these too, and a backtest finds them."), Tone::kQuiet));
    scheduler.list("outages", tr("Add an outage"), OutageSpec{today() + "T08:00", 8},
                   {.columns = {"start", "hours", "share", "kind"}, .item_name = tr("Outage"), .open = &open_});
  };
  form.advanced("outages", add_downtime, tr("Outages during the trace"));
  column->addStretch();
}

}  // namespace rackcast::ui
