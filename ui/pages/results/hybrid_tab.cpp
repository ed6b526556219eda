#include "ui/pages/results/hybrid_tab.hpp"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

#include "simcore/reports/money_report.hpp"
#include "ui/charts/charts.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

HybridTab::HybridTab(PlanDocument& document)
    : document_(document),
      candidates_(new QComboBox),
      stale_notice_(make_label({}, Tone::kWarning)),
      area_(make_scroll_area()) {
  auto* run = new QPushButton(tr("Vary the node count"));
  candidates_->setAccessibleName(tr("Candidate to vary"));
  candidates_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  auto* bar = new QHBoxLayout;
  bar->setContentsMargins(14, 10, 14, 0);
  bar->addWidget(new QLabel(tr("Candidate:")));
  bar->addWidget(candidates_);
  bar->addWidget(run);
  bar->addStretch();
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(bar);
  layout->addWidget(stale_notice_);
  layout->addWidget(area_, 1);

  connect(run, &QPushButton::clicked, this, [this] {
    plan_of_curve_ = document_.plan();
    follow_plan();
    refill(area_)->addWidget(make_label(tr("Replaying the workload for each node count…"), Tone::kQuiet), 0,
                             Qt::AlignTop);
    runner_.start({"hybrid", "-", "--json", "--user-cache", "--candidate=" + candidates_->currentText()},
                  document_.text());
  });
  connect(&runner_, &CommandRunner::running_changed, this, [this](bool running) {
    if (!running) refill(area_);
  });
  connect(&runner_, &CommandRunner::answered, this, &HybridTab::show_curve);
  show_failures(runner_, area_);
  connect(&document, &PlanDocument::changed, this, &HybridTab::follow_plan);
  connect(&document, &PlanDocument::opened, this, [this] {
    runner_.cancel();
    plan_of_curve_.reset();
    refill(area_)->addWidget(
        make_label(tr("Find out how many nodes to own, with the rest of the work in the cloud. Rackcast replays the "
                      "workload on up to 12 sizes of a candidate, sends jobs that wait too long to the cloud, and "
                      "charts the TCO and the queue wait against the number of nodes."),
                   Tone::kCard),
        0, Qt::AlignTop);
    follow_plan();
  });
}

void HybridTab::follow_plan() {
  const QString chosen = candidates_->currentText();
  candidates_->clear();
  for (const Candidate& candidate : document_.plan().candidates) candidates_->addItem(qt(candidate.name));
  candidates_->setCurrentText(chosen);
  show_text(stale_notice_, plan_of_curve_ && plan_of_curve_ != document_.plan()
                               ? tr("The plan has changed since this curve was computed.")
                               : QString());
}

void HybridTab::show_curve(const std::string& json) {
  const auto curve = from_json_text<HybridCurve>(json);
  QVBoxLayout* column = refill(area_);
  QLabel* summary = make_label(as_lines(curve.summary), Tone::kCard);
  summary->setObjectName("hybrid_summary");
  column->addWidget(summary);
  auto* charts = new QHBoxLayout;
  column->addLayout(charts);
  for (const bool of_cost : {true, false}) charts->addWidget(new ChartView(hybrid_chart(curve, of_cost)));
  add_table(column, hybrid_table(curve));
  column->addStretch();
}

}  // namespace rackcast::ui
