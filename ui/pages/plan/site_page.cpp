#include "ui/pages/plan/site_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

#include "ui/widgets/plan_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

SitePage::SitePage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_site(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_scheduler(); }));
}

void SitePage::build_site() {
  const Catalog& catalog = document_.catalog();
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  const auto site = at(&Plan::site);
  form.section(tr("Room"));
  form.row(tr("Country"),
           form.choice(at(site, &SiteSpec::country), named_choices(catalog.countries), tr("Default (EU average)")));
  form.row(tr("Cooling"),
           form.choice(at(site, &SiteSpec::cooling), named_choices(catalog.cooling), tr("Default (air)")));
  form.row(tr("Room limit (kW)"), form.number(at(site, &SiteSpec::max_it_kw), {0.1, 1e7}, tr("no limit")));
  form.row(tr("Rack limit (kW)"), form.number(at(site, &SiteSpec::max_rack_kw), {1, 1e4}, tr("usual for the cooling")));
  form.row(tr("Most racks"), form.number(at(site, &SiteSpec::max_racks), {1, 1e5}, tr("no limit")));
  form.row(tr("Units in a rack"), form.number(at(site, &SiteSpec::rack_units), {4, 60}, "42"));
  form.row(tr("Rack limit (kg)"),
           form.number(at(site, &SiteSpec::max_rack_kg), {10, 1e4}, QString::number(catalog.rules.rack_kg.value())));
  form.row(tr("PUE"), form.number(at(site, &SiteSpec::pue), {1, 5}, tr("usual for the cooling")));
  const QString usual = tr("usual for the country");
  form.row(tr("Electricity, a kWh"), form.number(at(site, &SiteSpec::electricity_per_kwh), {0, 1e6}, usual));
  form.row(tr("Space, a kW-month"), form.number(at(site, &SiteSpec::space_per_kw_month), {0, 1e9}, usual));
  form.row(tr("Staff, a person-year"), form.number(at(site, &SiteSpec::staff_per_year), {0, 1e11}, usual));
  form.row(tr("Grid carbon (g a kWh)"), form.number(at(site, &SiteSpec::grid_g_per_kwh), {0, 2000}, usual));
  form.row(tr("Link to the cloud (Gb/s)"), form.number(at(site, &SiteSpec::internet_gbps), {0.001, 1e4}, "10"));
  form.add(form.flag(at(site, &SiteSpec::own_room), tr("Our own room: buy the cooling plant, and pay no colocation")));

  column->addStretch();
}

void SitePage::build_scheduler() {
  const Catalog& catalog = document_.catalog();
  const Plan& plan = document_.plan();
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  const auto config = at(&Plan::scheduler, &SchedulerSpec::config);
  form.section(tr("Scheduler"),
               tr("Accounts, caps, QoS, partitions and timers come from a Slurm folder, or from the plan's text."));
  const Choices policies{{"backfill", tr("Backfill, as Slurm")},
                         {"builtin", tr("Slurm without backfill")},
                         {"easy", tr("EASY backfill")},
                         {"fifo", tr("Strict order")}};
  form.row(tr("Policy"), form.choice_box(plan.scheduler.policy ? name_of(*plan.scheduler.policy) : "", policies,
                                         plan.scheduler.slurm ? tr("As in slurm.conf") : tr("Default (backfill)"),
                                         [](Plan& p, const std::string& name) {
                                           p.scheduler.policy =
                                               name.empty() ? std::nullopt : std::optional(policy_named(name));
                                         }));
  form.row(tr("Slurm folder"), form.slurm_folder());
  form.row(tr("Availability (0.1 to 1)"), form.number(at(config, &SchedulerConfig::availability), {0.1, 1}));
  form.row(tr("No time limit: run time ×"), form.number(at(config, &SchedulerConfig::limit_multiple), {1, 1000}));
  if (!plan.scheduler.slurm) {
    const auto priority = at(config, &SchedulerConfig::priority);
    form.row(tr("Weight of fair share"), form.number(at(priority, &PrioritySpec::fair_share), {0, 4e9}));
    form.row(tr("Weight of age"), form.number(at(priority, &PrioritySpec::age), {0, 4e9}));
    form.row(tr("Weight of job size"), form.number(at(priority, &PrioritySpec::job_size), {0, 4e9}));
  }
  form.add(form.flag(at(&Plan::scheduler, &SchedulerSpec::keep_gpu_types),
                     tr("Jobs keep to the type of GPU that they asked for")));

  form.section(tr("Failures"));
  const auto set_failures = [](Plan& p, const std::string& on) {
    p.failures = on.empty() ? std::nullopt : std::optional(FailureSpec{});
  };
  form.row(tr("Nodes"), form.choice_box(plan.failures ? "fail" : "", {{"fail", tr("Fail at random; jobs restart")}},
                                        tr("Never fail"), set_failures, true));
  if (plan.failures) {
    const auto failures = [](Plan& p) -> FailureSpec& { return p.failures ? *p.failures : p.failures.emplace(); };
    form.row(tr("In 1,000 node-days"), form.number(at(failures, &FailureSpec::per_1000_node_days), {0, 1000},
                                                   QString::number(catalog.rules.failures_per_1000_node_days.value())));
    form.row(tr("Restart (minutes)"), form.number(at(failures, &FailureSpec::restart_minutes), {0, 10'000}));
    form.row(tr("Seed"), form.number(at(failures, &FailureSpec::seed), {0, 2e9}));
  }
  column->addStretch();
}

}  // namespace rackcast::ui
