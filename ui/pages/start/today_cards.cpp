#include "ui/pages/start/today_cards.hpp"

#include <QGridLayout>
#include <QLabel>
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "ui/pages/start/card_charts.hpp"
#include "ui/pages/start/step_card.hpp"
#include "ui/widgets/forms/plan_form.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

QString card_count(double number) { return localized(qt(grouped(number))); }
QString card_time(double seconds) { return localized(qt(in_words(Seconds(seconds)))); }
QString card_share(double share) { return localized(qt(percent(share))); }

QString hardware_of_group(const NodeGroupSpec& group) {
  const QString nodes = localized(qt(counted(static_cast<std::size_t>(group.count), "node")));
  if (!group.has_gpus()) return QObject::tr("%1 without GPUs").arg(nodes);
  return QObject::tr("%1 of %2 x %3").arg(nodes, QString::number(group.gpus_per_node), qt(group.gpu));
}

void add_estate_group(QGridLayout* grid, PlanForm& form, const NodeGroupSpec& group, std::size_t index) {
  constexpr Range kRetirementYears{1, 30};
  const QString name = group.name ? qt(*group.name) : QObject::tr("group %1").arg(index + 1);
  QWidget* year = form.number_box(group.retire_year, kRetirementYears, true, QObject::tr("never"),
                                  [index](Plan& plan, std::optional<double> value) {
                                    if (!plan.existing) return;
                                    plan.existing->cluster.nodes.at(index).retire_year =
                                        value ? std::optional(static_cast<int>(*value)) : std::nullopt;
                                  });
  year->setAccessibleName(QObject::tr("Year in which %1 retires").arg(name));
  const int row = grid->rowCount();
  QLabel* label = make_label(name);
  label->setMinimumWidth(1);  // a long name must not widen the card
  grid->addWidget(label, row, 0);
  grid->addWidget(make_label(hardware_of_group(group)), row, 1);
  grid->addWidget(year, row, 2);
}

}  // namespace

void add_estate_summary(PlanForm& form) {
  constexpr std::size_t kMostGroups = 6;
  const std::vector<NodeGroupSpec> groups = form.shown_plan().existing.value_or(Candidate{}).cluster.nodes;
  double gpus = 0;
  double gpu_nodes = 0;
  double cpu_nodes = 0;
  for (const NodeGroupSpec& group : groups) {
    (group.has_gpus() ? gpu_nodes : cpu_nodes) += group.count;
    gpus += group.has_gpus() ? group.count * group.gpus_per_node : 0;
  }
  form.add(card_figures({{card_count(gpus), QObject::tr("GPUs")},
                         {card_count(gpu_nodes), QObject::tr("GPU nodes")},
                         {card_count(cpu_nodes), QObject::tr("CPU-only nodes")}}));
  auto* table = new QWidget;
  auto* grid = new QGridLayout(table);
  grid->setContentsMargins({});
  grid->setVerticalSpacing(3);
  for (int column = 0;
       const auto& [heading, stretch] :
       {std::pair{QObject::tr("Node group"), 2}, {QObject::tr("Hardware"), 4}, {QObject::tr("Retired from year"), 2}}) {
    grid->addWidget(make_label(heading, Tone::kQuiet), 0, column);
    grid->setColumnStretch(column++, stretch);
  }
  const std::size_t shown = groups.size() > kMostGroups ? kMostGroups - 1 : groups.size();
  for (std::size_t index = 0; index < shown; ++index) add_estate_group(grid, form, groups[index], index);
  form.add(table);
  if (shown < groups.size())
    form.add(make_label(QObject::tr("The Hardware tab has %1 more groups.").arg(groups.size() - shown), Tone::kQuiet));
}

void add_jobs_summary(QVBoxLayout* column, const Audit& audit) {
  std::vector<CardFigure> figures{
      {card_count(static_cast<double>(audit.jobs)), QObject::tr("jobs in %1").arg(card_time(audit.span_s))}};
  if (audit.gpu_hours) figures.push_back({card_count(*audit.gpu_hours), QObject::tr("GPU-hours")});
  if (const auto waits = audit.observed_eligible_wait_s ? audit.observed_eligible_wait_s : audit.observed_wait_s) {
    figures.push_back({card_time(waits->p95), QObject::tr("95th-percentile wait")});
  } else if (audit.unit == "gpu") {
    figures.push_back({card_count(audit.largest_job), QObject::tr("GPUs in the largest job")});
  }
  column->addWidget(card_figures(figures));
  if (audit.offered_load.empty()) return column->addStretch();
  const QString title = audit.unit == "gpu" ? QObject::tr("GPUs in demand over time, with a peak of %1")
                                            : QObject::tr("Cores in demand over time, with a peak of %1");
  column->addWidget(card_sparkline(audit.offered_load, title.arg(card_count(std::ranges::max(audit.offered_load)))), 1);
}

void add_gpu_use_summary(QVBoxLayout* column, const Audit& audit) {
  const GpuUseSummary use = audit.gpu_use.value_or(GpuUseSummary{});
  std::vector<CardFigure> figures;
  std::vector<CardBar> bars;
  if (use.mean_utilization) {
    figures.push_back({card_share(*use.mean_utilization), QObject::tr("mean GPU utilisation")});
    bars.push_back({QObject::tr("GPU-hours with a utilisation"), use.covered_share, card_share(use.covered_share)});
  }
  if (const auto& memory = use.peak_memory_gib) {
    figures.push_back({QObject::tr("%1 GiB").arg(card_count(memory->p50)), QObject::tr("median peak memory")});
    figures.push_back({QObject::tr("%1 GiB").arg(card_count(memory->p95)), QObject::tr("95th percentile")});
    bars.push_back(
        {QObject::tr("GPU-hours with a peak memory"), use.memory_covered_share, card_share(use.memory_covered_share)});
  }
  if (!figures.empty()) {
    column->addWidget(card_figures(figures));
    column->addWidget(card_bars(bars, 1));
    return;
  }
  column->addWidget(card_figures({{QObject::tr("Not measured"), QObject::tr("mean GPU utilisation")}}));
  column->addWidget(make_label(
      use.assumed_share > 0
          ? QObject::tr("The plan assumes a utilisation for %1 of the GPU-hours.").arg(card_share(use.assumed_share))
          : QObject::tr("Jobs are taken to keep their GPUs busy. Many do not, and gain less from faster GPUs. Add "
                        "monitoring files on the Jobs tab, or assume a published distribution on the GPU use tab."),
      Tone::kQuiet));
}

void add_backtest_summary(QVBoxLayout* column, const Backtest& backtest, const ReplayResult& replay) {
  const QString grade = backtest.agreement == Agreement::kClose   ? QObject::tr("Close")
                        : backtest.agreement == Agreement::kRough ? QObject::tr("Rough")
                                                                  : QObject::tr("Far");
  column->addWidget(
      card_figures({{grade, QObject::tr("agreement of the waits")},
                    {card_share(backtest.overall.observed_utilization), QObject::tr("recorded utilisation")},
                    {card_share(backtest.overall.utilization), QObject::tr("replayed utilisation")}}));
  const double recorded = backtest.overall.observed_eligible_wait_s();
  const double replayed = backtest.overall.eligible_wait_s();
  std::vector<CardBar> bars({{QObject::tr("Mean wait, recorded"), recorded, card_time(recorded), true},
                             {QObject::tr("Mean wait, replayed"), replayed, card_time(replayed)}});
  if (const auto &real = replay.observed_eligible_wait_s, &ours = replay.eligible_wait_s; real && ours) {
    bars.push_back({QObject::tr("95th percentile, recorded"), real->p95, card_time(real->p95), true});
    bars.push_back({QObject::tr("95th percentile, replayed"), ours->p95, card_time(ours->p95)});
  }
  column->addWidget(card_bars(bars));
  if (replay.jobs_unrunnable > 0) {
    column->addWidget(make_label(
        QObject::tr("This hardware cannot run %1.").arg(localized(qt(counted(replay.jobs_unrunnable, "job")))),
        Tone::kFault));
  } else if (backtest.agreement != Agreement::kClose) {
    column->addWidget(
        make_label(QObject::tr("Forecast waits may be as far off. The details give the likely causes."), Tone::kQuiet));
  }
}

void add_services_summary(QVBoxLayout* column, const std::vector<ServiceSpec>& services) {
  for (const ServiceSpec& service : services) {
    column->addWidget(make_label(service.name == service.model
                                     ? qt(service.name)
                                     : QString("%1 (%2)").arg(qt(service.name), qt(service.model))));
    column->addWidget(
        card_figures({service.requests ? CardFigure{QObject::tr("Trace"), QObject::tr("of requests")}
                                       : CardFigure{card_count(service.users), QObject::tr("users at the peak")},
                      {QObject::tr("%1 ms").arg(card_count(service.max_ttft_ms)), QObject::tr("to the first token")},
                      {QObject::tr("%1 ms").arg(card_count(service.max_tpot_ms)), QObject::tr("per output token")}}));
  }
}

}  // namespace rackcast::ui
