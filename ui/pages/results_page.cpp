#include "ui/pages/results_page.hpp"

#include <QChartView>
#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QTabWidget>

#include "simcore/calibration/calibration_report.hpp"
#include "simcore/planning/money_report.hpp"
#include "ui/charts.hpp"
#include "ui/pages/hybrid_tab.hpp"
#include "ui/theme.hpp"
#include "ui/widgets/text_table_view.hpp"

namespace rackcast::ui {

ResultsPage::ResultsPage(PlanDocument& document)
    : document_(document),
      status_(make_label({}, Tone::kWarning)),
      error_(make_label({}, Tone::kError)),
      tabs_(new QTabWidget),
      summary_(make_scroll_area()),
      charts_(make_scroll_area()),
      costs_(make_scroll_area()),
      years_(make_scroll_area()),
      facility_(make_scroll_area()),
      assumptions_(make_scroll_area()),
      hybrid_(new HybridTab(document)) {
  error_->setObjectName("results_error");
  status_->setObjectName("results_status");
  tabs_->setDocumentMode(true);
  tabs_->addTab(summary_, tr("Summary"));
  tabs_->addTab(charts_, tr("Charts"));
  tabs_->addTab(costs_, tr("Costs"));
  tabs_->addTab(years_, tr("Year by year"));
  tabs_->addTab(facility_, tr("Facility"));
  tabs_->addTab(hybrid_, tr("Own or burst"));
  tabs_->addTab(assumptions_, tr("Assumptions"));
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(error_);
  layout->addWidget(status_);
  layout->addWidget(tabs_, 1000);
  layout->addStretch(1);

  connect(&runner_, &CommandRunner::running_changed, this, &ResultsPage::update_status);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) { show_text(error_, message); });
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    const Comparison& comparison = comparison_.emplace(from_json_text<Comparison>(json));
    shown_plan_ = running_plan_;
    show_summary(comparison);
    show_charts(comparison);
    show_details(comparison);
    update_status();
  });
  connect(&document, &PlanDocument::changed, this, &ResultsPage::update_status);
  // Saving writes the prices into the plan, and those are the ones that the results had.
  connect(&document, &PlanDocument::saved, this, [this] {
    for (Plan* plan : {&shown_plan_, &running_plan_}) {
      if (plan->prices == prices_before_) plan->prices = document_.plan().prices;
    }
    prices_before_ = document_.plan().prices;
    update_status();
  });
  connect(&document, &PlanDocument::changed, this, [this] { prices_before_ = document_.plan().prices; });
  connect(&document, &PlanDocument::opened, this, [this] {
    runner_.cancel();
    comparison_.reset();
    show_text(error_, {});
    update_status();
  });
}

CommandRunner& ResultsPage::hybrid_runner() { return hybrid_->runner(); }

void ResultsPage::run() {
  show_text(error_, {});
  running_plan_ = document_.plan();
  runner_.start({"compare", "-", "--json", "--progress"}, document_.text());
}

void ResultsPage::update_status() {
  QString status;
  if (runner_.is_running()) {
    if (!comparison_ || shown_plan_ != running_plan_) status = tr("Replaying the workload on each candidate…");
  } else if (!comparison_) {
    status = tr("There are no results yet. Choose Compare to replay the workload on each candidate.");
  } else if (shown_plan_ != document_.plan()) {
    status = tr("The plan has changed since these results. Choose Compare to bring them up to date.");
  }
  show_text(status_, status);
  tabs_->setVisible(comparison_.has_value());
}

void ResultsPage::show_summary(const Comparison& comparison) {
  QVBoxLayout* column = refill(summary_);
  column->addWidget(make_label(as_lines(comparison.recommendation), Tone::kCard));
  column->addWidget(new TextTableView(comparison_table(comparison)));
  std::vector<std::string> notes = candidate_notes(comparison);
  notes.insert(notes.end(), comparison.warnings.begin(), comparison.warnings.end());
  column->addWidget(make_label(as_lines(notes, "•  "), Tone::kWarning));
  for (const TextTable& table : before_and_after_tables(comparison)) add_table(column, table);
  for (const TextTable& table : service_tables(comparison)) add_table(column, table);
  add_table(column, gpu_time_table(comparison));
  add_table(column, wait_by_size_table(comparison));
  column->addStretch();
}

void ResultsPage::show_charts(const Comparison& comparison) {
  auto* chooser = new QComboBox;
  chooser->setAccessibleName(tr("Candidate to hold against renting"));
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (!candidate.error) chooser->addItem(qt(candidate.name), static_cast<uint>(index));
    if (candidate.rank == 1) chooser->setCurrentIndex(chooser->count() - 1);
  }
  QVBoxLayout* column = refill(charts_);
  auto* grid = new QGridLayout;
  column->addLayout(grid, 1);
  auto* footer = new QHBoxLayout;
  footer->addStretch();
  footer->addWidget(new QLabel(tr("Own or rent, for:")));
  footer->addWidget(chooser);
  column->addLayout(footer);

  if (chooser->count() == 0) return;

  QChartView* own_or_rent = view_of(own_or_rent_chart(comparison, chooser->currentData().toUInt()));
  grid->addWidget(view_of(wait_chart(comparison)), 0, 0);
  grid->addWidget(view_of(utilization_chart(comparison)), 0, 1);
  grid->addWidget(view_of(cost_chart(comparison)), 1, 0);
  grid->addWidget(own_or_rent, 1, 1);
  column->addWidget(view_of(gpu_time_chart(comparison)));
  connect(chooser, &QComboBox::currentIndexChanged, own_or_rent, [=] {
    own_or_rent->chart()->deleteLater();
    own_or_rent->setChart(own_or_rent_chart(comparison, chooser->currentData().toUInt()));
  });
}

void ResultsPage::show_details(const Comparison& comparison) {
  QVBoxLayout* column = refill(costs_);
  add_table(column, cost_table(comparison));
  add_table(column, own_or_rent_table(comparison));
  add_table(column, cloud_table(comparison));
  QVBoxLayout* years = refill(years_);
  QVBoxLayout* facility = refill(facility_);
  add_table(facility, facility_table(comparison));
  for (const CandidateResult& candidate : comparison.candidates) {
    if (candidate.error) continue;
    add_table(column, bill_table(candidate, comparison.currency));
    add_table(years, growth_table(candidate));
    add_table(years, cash_flow_table(candidate, comparison.currency));
    add_table(facility, rack_table(candidate));
  }
  for (QVBoxLayout* each : {column, years, facility}) each->addStretch();

  column = refill(assumptions_);
  column->addWidget(
      make_label(tr("What the plan leaves out comes from the catalogue. Hover over a long entry to read all of it."),
                 Tone::kQuiet));
  column->addWidget(new TextTableView(assumptions_table(comparison)));
  add_list(column, tr("Slurm settings that are not modelled"), comparison.ignored_settings);
  column->addStretch();
}

}  // namespace rackcast::ui
