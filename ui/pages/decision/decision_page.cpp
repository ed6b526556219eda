#include "ui/pages/decision/decision_page.hpp"

#include <QComboBox>
#include <QLabel>
#include <QListWidget>
#include <QScrollArea>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabWidget>
#include <QVBoxLayout>

#include "simcore/planning/studies/uncertainty.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "ui/pages/decision/verdict_view.hpp"
#include "ui/pages/results/hybrid_tab.hpp"
#include "ui/pages/results/years_so_far.hpp"
#include "ui/pages/tools/explanation_view.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr int kRoadmapTab = 1;

}  // namespace

DecisionPage::DecisionPage(PlanDocument& document, LiveResult& result)
    : document_(document),
      result_(result),
      draws_(kUsualDraws),
      status_(make_label({}, Tone::kWarning)),
      error_(make_label({}, Tone::kError)),
      so_far_(new YearsSoFar(result)),
      tabs_(new QTabWidget),
      verdict_(new VerdictView(document, result)),
      sections_(new QListWidget),
      chosen_(new QComboBox),
      explanation_(new ExplanationView(document)),
      hybrid_(new HybridTab(document)) {
  error_->setObjectName("results_error");
  status_->setObjectName("results_status");
  tabs_->setDocumentMode(true);
  tabs_->setAccessibleName(tr("Decision"));
  tabs_->addTab(verdict_, tr("Verdict"));
  tabs_->addTab(area_of(timeline_tab), tr("Roadmap"));
  tabs_->addTab(build_details(), tr("Details"));
  chosen_->setAccessibleName(tr("Candidate to show in detail"));
  chosen_->setToolTip(chosen_->accessibleName());
  chosen_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  chosen_->setMinimumContentsLength(36);
  tabs_->setCornerWidget(chosen_);

  auto* splitter = new QSplitter(Qt::Vertical);
  for (QWidget* part : std::initializer_list<QWidget*>{so_far_, tabs_, explanation_}) {
    splitter->addWidget(part);
    part->hide();
  }
  splitter->setChildrenCollapsible(false);
  splitter->setSizes({400, 600, 500});
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(error_);
  layout->addWidget(status_);
  layout->addWidget(splitter, 1);

  connect(chosen_, &QComboBox::currentIndexChanged, this, &DecisionPage::update_areas);
  connect(tabs_, &QTabWidget::currentChanged, this, &DecisionPage::update_status);
  connect(&result, &LiveResult::state_changed, this, &DecisionPage::update_status);
  connect(&result, &LiveResult::compared, this, &DecisionPage::show_result);
  connect(explanation_, &ExplanationView::field_wanted, this, &DecisionPage::field_wanted);
  connect(&document, &PlanDocument::opened, this, [this] {
    with_baseline_ = {};
    chosen_->clear();
    explanation_->hide();
    tabs_->setCurrentIndex(0);
  });
  connect_verdict();
  update_status();
}

void DecisionPage::connect_verdict() {
  connect(verdict_, &VerdictView::field_wanted, this, &DecisionPage::field_wanted);
  connect(verdict_, &VerdictView::search_wanted, this, &DecisionPage::search_wanted);
  connect(verdict_, &VerdictView::candidate_chosen, this, [this](std::size_t candidate) {
    chosen_->setCurrentIndex(chosen_->findData(static_cast<uint>(candidate + (with_baseline_.baseline ? 1 : 0))));
  });
}

QScrollArea* DecisionPage::area_of(const ResultTab& build) {
  QScrollArea* area = make_scroll_area();
  update_areas_.push_back(when_shown(area, [this, area, build] {
    if (with_baseline_.candidates.empty()) return;
    QVBoxLayout* column = refill(area);
    const QVariant chosen = chosen_->currentData();
    build({with_baseline_, chosen.isValid() ? std::optional<std::size_t>(chosen.toUInt()) : std::nullopt, column,
           [this](std::size_t candidate, const std::string& figure, const QString& label) {
             show_explanation(candidate, figure, label);
           }});
    column->addStretch();
  }));
  return area;
}

QWidget* DecisionPage::build_details() {
  auto* stack = new QStackedWidget;
  const auto add = [&](const QString& title, QWidget* section) {
    (new QListWidgetItem(title, sections_))->setSizeHint({0, fontMetrics().height() + 14});
    return stack->addWidget(section);
  };
  add(tr("Comparison"), area_of([this](const ResultView& view) {
        if (const auto comparison = result_.comparison()) summary_tab(view, *comparison);
      }));
  add(tr("Uncertainty"), area_of([this](const ResultView& view) { add_ranges_form(view); }));
  connect(&document_, &PlanDocument::restructured, this, update_areas_.back());
  job_sections_.push_back(add(tr("Waits"), area_of(waits_tab)));
  job_sections_.push_back(add(tr("Utilisation"), area_of(utilization_tab)));
  add(tr("Costs"), area_of(costs_tab));
  add(tr("Year by year"), area_of(years_tab));
  add(tr("Own or rent"), area_of(own_or_rent_tab));
  job_sections_.push_back(add(tr("Own or burst"), hybrid_));
  add(tr("Facility"), area_of(facility_tab));
  add(tr("Assumptions"), area_of(assumptions_tab));
  sections_->setObjectName("sections");
  sections_->setAccessibleName(tr("Details"));
  sections_->setFixedWidth(fontMetrics().horizontalAdvance(tr("Own or burst")) + 40);
  sections_->setCurrentRow(0);
  connect(sections_, &QListWidget::currentRowChanged, stack, &QStackedWidget::setCurrentIndex);

  auto* details = new QWidget;
  auto* layout = new QHBoxLayout(details);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(sections_);
  layout->addWidget(stack, 1);
  return details;
}

void DecisionPage::add_ranges_form(const ResultView& view) {
  uncertainty_tab(view);
  PlanForm form(document_, view.column);
  form.section(tr("Uncertainty of the inputs"),
               tr("Each Monte Carlo sample resamples the jobs and varies these inputs, in the same way for every "
                  "candidate. 25% means that one sample in ten is more than 25% higher, and one in ten is lower by the "
                  "same factor. Each sample takes about as long as a comparison."));
  FieldForm(form).child("uncertainty").other_rows();
  form.row(tr("Monte Carlo samples"), form.number(outside(draws_), {5, 10'000}));
  form.add(primary_button(tr("Calculate ranges"), [this] { result_.calculate_ranges(draws_); }));
}

CommandRunner& DecisionPage::hybrid_runner() { return hybrid_->runner(); }

void DecisionPage::show_result() {
  const Comparison& comparison = with_baseline_ = with_baseline_first(result_.comparison().value_or(Comparison{}));
  const QString before = chosen_->currentText();
  const bool followed_best = chosen_->currentData(Qt::UserRole + 1).toBool();
  const QSignalBlocker quiet(chosen_);
  chosen_->clear();
  for (std::size_t index = 0; index < comparison.candidates.size(); ++index) {
    const CandidateResult& candidate = comparison.candidates[index];
    if (candidate.error) continue;
    chosen_->addItem(swatch_of(candidate_colour(index, comparison.baseline.has_value())), qt(candidate.name),
                     static_cast<uint>(index));
    // Show the best candidate, and otherwise the first that is not the baseline.
    if (candidate.rank == 1 || (comparison.baseline && index == 1)) chosen_->setCurrentIndex(chosen_->count() - 1);
  }
  chosen_->setItemData(chosen_->currentIndex(), true, Qt::UserRole + 1);
  if (!followed_best) chosen_->setCurrentText(before);
  tabs_->setTabVisible(kRoadmapTab, comparison.has_jobs());
  for (const int section : job_sections_) sections_->setRowHidden(section, !comparison.has_jobs());
  if (sections_->isRowHidden(sections_->currentRow())) sections_->setCurrentRow(0);
  explanation_->update_comparison(comparison);
  update_areas();
}

void DecisionPage::update_areas() { std::ranges::for_each(update_areas_, &std::function<void()>::operator()); }

QString DecisionPage::status() const {
  const bool has_result = result_.shown() != nullptr;
  // The verdict says by itself that it is being updated.
  if (has_result && tabs_->currentWidget() == verdict_ && result_.is_coming()) return {};
  if (result_.has_early_years()) {
    const FinishedYear& last = result_.years().back();
    return (last.year == 1 ? tr("Still running: year 1 of %1 has been replayed.").arg(last.years)
                           : tr("Still running: %1 of %2 years have been replayed.").arg(last.year).arg(last.years)) +
           ' ' +
           (has_result ? tr("The results below are from before the change.")
                       : tr("The costs and the verdict follow when all years are done."));
  }
  if (!has_result) {
    if (result_.runner().is_running()) return tr("Replaying the workload on each candidate…");
    if (document_.plan().candidates.empty())
      return tr(
          "There are no results yet, because the plan has no candidates. Set the limits, and let Rackcast suggest "
          "some.");
    return result_.years().empty()
               ? tr("There are no results yet. Choose Compare to replay the workload on each candidate.")
               : tr("The comparison stopped before its end. Choose Compare to go on from the years that were "
                    "replayed.");
  }
  if (result_.ranges_runner().is_running()) return tr("Calculating ranges…");
  if (result_.is_fresh()) return {};
  return result_.is_coming() ? tr("The plan has changed since these results. Updating them…")
                             : tr("The plan has changed since these results. Choose Compare to update them.");
}

void DecisionPage::update_status() {
  const bool has_result = result_.shown() != nullptr;
  const bool shows_verdict = has_result && tabs_->currentWidget() == verdict_;
  show_text(error_, result_.error());
  show_text(status_, status());
  so_far_->setVisible(result_.has_early_years() && !shows_verdict);
  tabs_->setVisible(has_result);
  chosen_->setVisible(!shows_verdict);
  if (shows_verdict) explanation_->hide();
  // The other tabs scroll, and so may give way to an explanation.
  tabs_->setMinimumHeight(shows_verdict ? 0 : 200);
}

void DecisionPage::show_explanation(std::size_t candidate, const std::string& figure, const QString& label) {
  if (candidate >= with_baseline_.candidates.size()) return;
  explanation_->show_figure(with_baseline_, candidate, figure, label);
}

}  // namespace rackcast::ui
