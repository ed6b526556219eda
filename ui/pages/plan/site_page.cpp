#include "ui/pages/plan/site_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"
#include "workloads/calendar.hpp"

namespace rackcast::ui {

SitePage::SitePage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  rebuild_with_plan(document, this, [this] { build_site(); });
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_scheduler(); }));
}

void SitePage::build_site() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  FieldForm site = FieldForm(form).child("site");
  form.section(tr("Machine room"));
  site.rows({"country", "cooling", "own_room"});
  form.section(tr("Limits"));
  site.rows({"max_it_kw", "max_racks", "max_rack_kw", "rack_units", "max_rack_kg"});
  form.section(tr("Operation and running costs"));
  site.other_rows();
  FieldForm plan(form);
  FieldForm scheduler = plan.child("scheduler");
  form.section(tr("Maintenance"));
  scheduler.optional_rows("maintenance", tr("As the trace had it"), tr("Regular windows for all nodes"));
  form.section(tr("Outages during the trace"),
               tr("Slurm's tables of events give these too, and a backtest finds them."));
  scheduler.list("outages", tr("Add an outage"), OutageSpec{today() + "T08:00", 8}, {.item_name = tr("Outage")});
  form.section(tr("Failures"));
  plan.optional_rows("failures", tr("Nodes never fail"), tr("Nodes fail at random, and jobs restart"));
  column->addStretch();
}

void SitePage::build_scheduler() {
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  FieldForm plan(form);
  FieldForm scheduler = plan.child("scheduler");
  form.section(tr("Scheduler"),
               tr("Set accounts, QoS, partitions and timers in a Slurm folder or in \"Plan as text\"."));
  scheduler.rows({"policy"});
  scheduler.row("slurm", form.slurm_folder());
  scheduler.other_rows();
  if (!document_.plan().scheduler.slurm) {
    FieldForm preemption = scheduler.child("preemption");
    form.section(tr("Preemption"));
    preemption.other_rows();
  }
  form.section(tr("Filler"), tr("Preemptible work that the site need not buy or rent for."));
  plan.child("workload").child("filler").other_rows();
  if (!document_.plan().scheduler.slurm) {
    FieldForm priority = scheduler.child("priority");
    form.section(tr("Job priority"), tr("With no weights, jobs are queued in order of arrival."));
    priority.skip({"favor_small"});
    priority.other_rows();
    priority.rows({"favor_small"});
  }
  column->addStretch();
}

}  // namespace rackcast::ui
