#include "ui/pages/results/results_page.hpp"

#include <QComboBox>
#include <QLabel>
#include <QScrollArea>
#include <QSplitter>
#include <QTabWidget>
#include <QVBoxLayout>

#include "simcore/planning/studies/uncertainty.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "ui/pages/results/hybrid_tab.hpp"
#include "ui/pages/results/years_so_far.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

ResultsPage::ResultsPage(PlanDocument& document)
    : document_(document),
      draws_(kUsualDraws),
      status_(make_label({}, Tone::kWarning)),
      error_(make_label({}, Tone::kError)),
      so_far_(new YearsSoFar),
      tabs_(new QTabWidget),
      chosen_(new QComboBox),
      explanation_(make_scroll_area()),
      hybrid_(new HybridTab(document)) {
  error_->setObjectName("results_error");
  status_->setObjectName("results_status");
  tabs_->setDocumentMode(true);
  tabs_->setAccessibleName(tr("Results"));
  add_tab(tr("Summary"), [this](const ResultView& view) {
    if (comparison_) summary_tab(view, *comparison_);
  });
  job_tabs_.push_back(add_tab(tr("Timeline"), timeline_tab));
  add_draws_tab();
  job_tabs_.push_back(add_tab(tr("Waits"), waits_tab));
  job_tabs_.push_back(add_tab(tr("Utilisation"), utilization_tab));
  add_tab(tr("Costs"), costs_tab);
  add_tab(tr("Year by year"), years_tab);
  add_tab(tr("Own or rent"), own_or_rent_tab);
  job_tabs_.push_back(tabs_->addTab(hybrid_, tr("Own or burst")));
  add_tab(tr("Facility"), facility_tab);
  add_tab(tr("Assumptions"), assumptions_tab);
  chosen_->setAccessibleName(tr("Candidate to show in detail"));
  chosen_->setToolTip(chosen_->accessibleName());
  chosen_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chosen_->setMinimumContentsLength(22);
  tabs_->setCornerWidget(chosen_);
  explanation_->hide();
  auto* splitter = new QSplitter(Qt::Vertical);
  so_far_->hide();
  splitter->addWidget(so_far_);
  splitter->addWidget(tabs_);
  splitter->addWidget(explanation_);
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({400, 600, 400});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(error_);
  layout->addWidget(status_);
  layout->addWidget(splitter, 1);

  connect(chosen_, &QComboBox::currentIndexChanged, this,
          [this] { std::ranges::for_each(update_tabs_, &std::function<void()>::operator()); });
  connect(&runner_, &CommandRunner::running_changed, this, &ResultsPage::update_status);
  connect(&runner_, &CommandRunner::failed, this, [this](const QString& message) { show_text(error_, message); });
  connect(&runner_, &CommandRunner::answered, this,
          [this](const std::string& json) { show_result(json, running_plan_); });
  connect(&runner_, &CommandRunner::year_finished, this, [this](const std::string& json) {
    so_far_->add(from_json_text<FinishedYear>(json));
    update_status();
  });
  follow_document();
}

void ResultsPage::follow_document() {
  pause_.setSingleShot(true);
  pause_.setInterval(600);
  connect(&pause_, &QTimer::timeout, this, [this] {
    const Plan& plan = document_.plan();
    if (is_fresh()) runner_.cancel();  // an edit was undone
    const bool is_covered = is_fresh() || draws_runner_.is_running() || (runner_.is_running() && running_plan_ == plan);
    if (!is_covered && document_.problem().isEmpty() && !plan.candidates.empty() && missing_files(plan).empty()) run();
  });
  connect(&document_, &PlanDocument::changed, this, [this] {
    prices_before_ = document_.plan().prices;
    if (follows_edits_ && was_run_) pause_.start();
    if (is_fresh()) show_text(error_, {});
    if (drawn_plan_ != document_.plan()) draws_runner_.cancel();
    update_status();
  });
  // Saving writes the current prices into the plan. The results already used those prices, so they stay fresh.
  connect(&document_, &PlanDocument::saved, this, [this] {
    for (Plan* plan : {&shown_plan_, &running_plan_, &drawn_plan_}) {
      if (plan->prices == prices_before_) plan->prices = document_.plan().prices;
    }
    prices_before_ = document_.plan().prices;
    update_status();
  });
  connect(&document_, &PlanDocument::opened, this, [this] {
    cancel();
    draws_runner_.cancel();
    was_run_ = false;
    comparison_.reset();
    chosen_->clear();
    explanation_->hide();
    tabs_->setCurrentIndex(0);
    show_text(error_, {});
    update_status();
  });
}

int ResultsPage::add_tab(const QString& title, const ResultTab& build) {
  QScrollArea* area = make_scroll_area();
  const int index = tabs_->addTab(area, title);
  update_tabs_.push_back(when_shown(area, [this, area, build] {
    if (!comparison_) return;
    QVBoxLayout* column = refill(area);
    const QVariant chosen = chosen_->currentData();
    build({with_baseline_, chosen.isValid() ? std::optional<std::size_t>(chosen.toUInt()) : std::nullopt, column,
           [this](std::size_t candidate, const std::string& figure, const QString& label) {
             show_explanation(candidate, figure, label);
           }});
    column->addStretch();
  }));
  return index;
}

void ResultsPage::add_draws_tab() {
  const auto draw = [this] {
    cancel();
    show_text(error_, {});
    drawn_plan_ = document_.plan();
    draws_runner_.start({"compare", "-", "--json", "--user-cache", "--draws=" + QString::number(draws_)},
                        document_.text());
  };
  add_tab(tr("Uncertainty"), [this, draw](const ResultView& view) {
    uncertainty_tab(view);
    PlanForm form(document_, view.column);
    form.section(
        tr("Uncertainty of the inputs"),
        tr("Each Monte Carlo sample resamples the jobs and varies these inputs, in the same way for every candidate. "
           "0.25 means that one sample in ten is more than 25% higher, and one in ten is lower by the same factor. "
           "Each sample takes about as long as a comparison."));
    FieldForm(form).child("uncertainty").other_rows();
    form.row(tr("Monte Carlo samples"), form.number(outside(draws_), {5, 10'000}));
    form.add(primary_button(tr("Calculate ranges"), draw));
  });
  connect(&document_, &PlanDocument::restructured, this, update_tabs_.back());
  connect(&draws_runner_, &CommandRunner::running_changed, this, &ResultsPage::update_status);
  connect(&draws_runner_, &CommandRunner::failed, this, [this](const QString& message) { show_text(error_, message); });
  connect(&draws_runner_, &CommandRunner::answered, this,
          [this](const std::string& json) { show_result(json, drawn_plan_); });
}

CommandRunner& ResultsPage::hybrid_runner() { return hybrid_->runner(); }

void ResultsPage::set_follows_edits(bool on) {
  follows_edits_ = on;
  pause_.stop();
  if (on && was_run_) pause_.start();
}

void ResultsPage::run() {
  pause_.stop();
  was_run_ = true;
  show_text(error_, {});
  running_plan_ = document_.plan();
  so_far_->restart(comparison_.has_value());
  runner_.start({"compare", "-", "--json", "--user-cache"}, document_.text());
}

void ResultsPage::cancel() {
  pause_.stop();
  runner_.cancel();
  update_status();
}

void ResultsPage::show_result(const std::string& json, const Plan& plan) {
  const Comparison& comparison = with_baseline_ =
      with_baseline_first(comparison_.emplace(from_json_text<Comparison>(json)));
  shown_plan_ = plan;
  const QString before = chosen_->currentText();
  const QSignalBlocker quiet(chosen_);
  chosen_->clear();
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (!candidate.error)
      chosen_->addItem(swatch_of(candidate_colour(index, comparison.baseline.has_value())), qt(candidate.name),
                       static_cast<uint>(index));
    // Show the best candidate, and otherwise the first that is not the baseline.
    if (candidate.rank == 1 || (comparison.baseline && index == 1)) chosen_->setCurrentIndex(chosen_->count() - 1);
  }
  chosen_->setCurrentText(before);
  for (const int tab : job_tabs_) tabs_->setTabVisible(tab, comparison.has_jobs());
  explanation_->hide();
  std::ranges::for_each(update_tabs_, &std::function<void()>::operator());
  update_status();
  Q_EMIT compared();
}

QString ResultsPage::running_status() const {
  const FinishedYear& last = so_far_->years().back();
  const QString replayed = last.year == 1
                               ? tr("Still running: year 1 of %1 has been replayed.").arg(last.years)
                               : tr("Still running: %1 of %2 years have been replayed.").arg(last.year).arg(last.years);
  return replayed + ' ' +
         (comparison_ ? tr("The tabs below show the results from before the change.")
                      : tr("The costs and the recommendation follow when all years are done."));
}

void ResultsPage::update_status() {
  const bool shows_years =
      runner_.is_running() && !so_far_->years().empty() && running_plan_ == document_.plan() && !is_fresh();
  QString status;
  if (shows_years) {
    status = running_status();
  } else if (!comparison_) {
    status = tr("There are no results yet. Choose Compare to replay the workload on each candidate.");
    if (was_run_ && !so_far_->years().empty())
      status = tr("The comparison stopped before its end. Choose Compare to go on from the years that were replayed.");
    if (runner_.is_running()) status = tr("Replaying the workload on each candidate…");
  } else if (draws_runner_.is_running()) {
    status = tr("Calculating ranges…");
  } else if (!is_fresh()) {
    const bool coming = document_.problem().isEmpty() && (runner_.is_running() || pause_.isActive());
    status = coming ? tr("The plan has changed since these results. Updating them…")
                    : tr("The plan has changed since these results. Choose Compare to update them.");
  }
  show_text(status_, status);
  so_far_->setVisible(shows_years);
  tabs_->setVisible(comparison_.has_value());
}

void ResultsPage::show_explanation(std::size_t candidate, const std::string& figure, const QString& label) {
  if (!comparison_ || candidate >= with_baseline_.candidates.size()) return;
  const Explanation explanation = explain(with_baseline_, candidate, figure);
  QVBoxLayout* column = refill(explanation_);
  auto* heading = new QHBoxLayout;
  heading->addWidget(
      make_label(tr("Where it comes from: %1, for %2").arg(label, qt(explanation.inputs.title)), Tone::kHeading), 1);
  heading->addWidget(button_row({{tr("Close"), [this] { explanation_->hide(); }}}));
  column->addLayout(heading);
  QLabel* method = make_label(as_lines({explanation.method, explanation.kinds}), Tone::kCard);
  method->setObjectName("explanation");
  column->addWidget(method);
  column->addWidget(new TextTableView(explanation.inputs));
  column->addStretch();
  explanation_->show();
}

}  // namespace rackcast::ui
