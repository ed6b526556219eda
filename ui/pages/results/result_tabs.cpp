#include "ui/pages/results/result_tabs.hpp"

#include <QLabel>
#include <QVBoxLayout>

#include "simcore/planning/right_sizing/class_suggestions.hpp"
#include "simcore/planning/studies/uncertainty.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "simcore/reports/comparison_text.hpp"
#include "simcore/reports/decision/decision_summary.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/money_report.hpp"
#include "simcore/reports/uncertainty_report.hpp"
#include "simcore/reports/verdict/verdict_tables.hpp"
#include "ui/charts/charts.hpp"
#include "ui/pages/results/roadmap_view.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void ResultView::add(const TextTable& table, bool titled) const {
  if (titled) column->addWidget(make_label(qt(table.title), Tone::kHeading));
  auto* widget = new TextTableView(table, comparison.baseline && table.candidates == comparison.candidates.size());
  column->addWidget(widget);
  QObject::connect(widget, &TextTableView::cell_chosen, widget,
                   [table, one = chosen, show = explain](std::size_t row, std::size_t cell) {
                     if (row >= table.figures.size() || table.figures[row].empty()) return;
                     const auto candidate = cell >= 1 && cell <= table.candidates ? std::optional(cell - 1) : one;
                     const bool rows_are_named = table.candidates > 0 || table.header.front().empty();
                     if (candidate)
                       show(*candidate, table.figures[row],
                            qt(rows_are_named ? table.rows[row].front() : table.header[cell]).trimmed());
                   });
}

void ResultView::add(const std::vector<QChart*>& charts) const {
  auto* row = new QHBoxLayout;
  column->addLayout(row);
  for (QChart* chart : charts) {
    auto* widget = new ChartView(chart);
    widget->setFixedHeight(290);
    row->addWidget(widget, 1);
  }
}

void summary_tab(const ResultView& view, const Comparison& result) {
  const Comparison& comparison = view.comparison;
  const Recommendation recommendation = recommendation_of(result);
  QLabel* headline = make_label(as_lines({recommendation.headline}), Tone::kHeading);
  headline->setObjectName("recommendation");
  view.column->addWidget(headline);
  // Only the last caveat, which says how much of the answer is estimated, is shown as a warning.
  const auto& caveats = recommendation.caveats;
  const auto last_caveat = caveats.empty() ? caveats.end() : caveats.end() - 1;
  std::vector<std::string> reasons = recommendation.details;
  reasons.insert(reasons.end(), caveats.begin(), last_caveat);
  view.column->addWidget(make_label(as_lines(reasons, "•  "), Tone::kCard));
  view.column->addWidget(make_label(as_lines(std::vector(last_caveat, caveats.end())), Tone::kWarning));
  if (comparison.uncertainty)
    view.column->addWidget(make_label(as_lines(comparison.uncertainty->summary), Tone::kCard));
  view.add(options_table(comparison));
  view.add(comparison_table(comparison));
  view.column->addWidget(make_label(QObject::tr("Click any number to see where it comes from."), Tone::kQuiet));
  for (const TextTable& table : before_and_after_tables(comparison)) view.add(table);
  if (!comparison.service_choices.empty()) view.add(service_choice_table(comparison));
  for (const TextTable& table : service_tables(comparison)) view.add(table);
}

void timeline_tab(const ResultView& view) {
  if (!view.chosen) return;
  const Comparison& comparison = view.comparison;
  const CandidateResult& chosen = comparison.candidates[*view.chosen];
  const Verdict& verdict = comparison.verdict;
  const bool is_advised = chosen.is_baseline ? verdict.action == Advice::kKeep : verdict.candidate == chosen.name;
  const bool rents = verdict.action == Advice::kRent && !verdict.candidate;
  if (!is_advised) {
    QLabel* note =
        make_label(QObject::tr("%1. The timeline below is for comparison.").arg(qt(short_verdict(comparison).headline)),
                   Tone::kCard);
    note->setObjectName("roadmap_note");
    view.column->addWidget(note);
  }
  // The roadmap of renting is its cost by year.
  if (const std::vector<TextTable> tables = rent_tables(comparison); rents && !tables.empty()) view.add(tables.front());
  add_roadmap(view.column, comparison, *view.chosen);
  view.add(roadmap_table(comparison, chosen));
}

void uncertainty_tab(const ResultView& view) {
  const auto& uncertainty = view.comparison.uncertainty;
  if (!uncertainty) return;
  QLabel* summary = make_label(as_lines(uncertainty->summary), Tone::kCard);
  summary->setObjectName("uncertainty_summary");
  view.column->addWidget(summary);
  view.add(range_table(*uncertainty, view.comparison.currency));
  if (!uncertainty->runner_up.empty() && !uncertainty->tornado.empty())
    view.add({tornado_chart(*uncertainty, view.comparison.currency)});
  view.add(tornado_table(*uncertainty, view.comparison.currency));
}

void waits_tab(const ResultView& view) {
  const Comparison& comparison = view.comparison;
  if (comparison.years > 1) view.add({yearly_wait_chart(comparison)});
  view.add({wait_chart(comparison),
            wait_bars(comparison, QObject::tr("Mean wait by GPUs per job, in year 1"), &Simulated::wait_by_size)});
  view.add({wait_bars(comparison, QObject::tr("Mean wait by account, in year 1"), &Simulated::wait_by_account)});
  view.add(wait_by_size_table(comparison));
  view.add(wait_by_account_table(comparison));
  for (const TextTable& table : wait_by_group_tables(comparison)) view.add(table);
}

void utilization_tab(const ResultView& view) {
  view.add({utilization_chart(view.comparison)});
  view.add({queue_chart(view.comparison)});
  view.add({gpu_time_chart(view.comparison)});
  view.add(gpu_time_table(view.comparison));
}

void costs_tab(const ResultView& view) {
  view.add({cost_chart(view.comparison)});
  view.add(cost_table(view.comparison));
  if (view.chosen) view.add(bill_table(view.comparison.candidates[*view.chosen], view.comparison.currency));
}

void years_tab(const ResultView& view) {
  if (view.comparison.has_jobs()) {
    for (const TextTable& table : yearly_tables(view.comparison)) view.add(table);
  }
  if (!view.chosen) return;
  view.add({yearly_chart(view.comparison, *view.chosen)});
  if (view.comparison.has_jobs()) view.add(growth_table(view.comparison.candidates[*view.chosen]));
  const CandidateResult& chosen = view.comparison.candidates[*view.chosen];
  view.add(owning_flow_table(chosen, view.comparison.currency));
  if (chosen.purchase_cost > Money{}) view.add(depreciation_table(chosen, view.comparison.currency));
}

void own_or_rent_tab(const ResultView& view) {
  const Comparison& comparison = view.comparison;
  if (view.chosen && comparison.has_jobs() && !comparison.baseline)
    view.add({own_or_rent_chart(comparison, *view.chosen)});
  view.add(own_or_rent_table(comparison));
  for (const TextTable& table : rent_tables(comparison)) view.add(table);
  if (comparison.has_jobs()) view.add(cloud_table(comparison));
}

void facility_tab(const ResultView& view) {
  view.add({power_chart(view.comparison)});
  view.add(facility_table(view.comparison));
  if (view.chosen) view.add(rack_table(view.comparison.candidates[*view.chosen]));
}

void assumptions_tab(const ResultView& view) {
  view.column->addWidget(make_label(
      QObject::tr("These defaults were used because the plan omits them. Hover over a long entry to read all of it."),
      Tone::kQuiet));
  view.add(assumptions_table(view.comparison), false);
  add_list(view.column, QObject::tr("Slurm settings that are not modelled"), view.comparison.ignored_settings);
}

}  // namespace rackcast::ui
