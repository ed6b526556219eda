#include "ui/pages/decision/verdict_view.hpp"

#include <QEvent>
#include <QHBoxLayout>
#include <algorithm>

#include "hardware_db/support/text.hpp"
#include "ui/pages/decision/decision_charts.hpp"
#include "ui/pages/decision/figure_tile.hpp"
#include "ui/pages/decision/findings_pane.hpp"
#include "ui/pages/decision/options_view.hpp"
#include "ui/pages/decision/verdict_details.hpp"
#include "ui/pages/decision/what_if_panel.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Sums up the last year that a running comparison has replayed, for one candidate.
QString early_result(const FinishedYear& year, std::optional<std::size_t> candidate) {
  const std::size_t index = candidate.value_or(0) + (year.candidates.front().is_baseline ? 1 : 0);
  const QString progress = QObject::tr("Updating. Year %1 of %2").arg(year.year).arg(year.years);
  if (index >= year.candidates.size()) return progress + "…";
  const YearResult& figures = year.candidates[index].figures;
  if (!figures.overloaded && !figures.wait_s) return progress + "…";
  const QString wait = figures.overloaded ? QObject::tr("the queue grows without limit")
                                          : QObject::tr("95% of jobs start within %1")
                                                .arg(qt(in_words(Seconds(figures.wait_s.value_or(WaitSummary{}).p95))));
  return QObject::tr("%1 on \"%2\": the load is %3, and %4.")
      .arg(progress, qt(year.candidates[index].name), qt(percent(figures.offered_load)), localized(wait));
}

QWidget* overview_of(QLayout* charts, QWidget* options) {
  auto* overview = new QWidget;
  auto* column = new QVBoxLayout(overview);
  column->setContentsMargins({});
  column->setSpacing(8);
  column->addLayout(charts, 1);
  column->addWidget(options, 1);
  return overview;
}

bool has_changed_nodes(const LiveResult& result) {
  const auto nodes_in = [&](const Plan& plan) {
    return what_if_value(plan, WhatIfInput::kNodes, result.varied_candidate(), Catalog::built_in());
  };
  const auto& pinned = result.pinned();
  return pinned && pinned->plan.candidates.size() == result.shown()->plan.candidates.size() &&
         nodes_in(pinned->plan) != nodes_in(result.shown()->plan);
}

const OptionSummary* same_option(const std::vector<OptionSummary>& options, const OptionSummary& wanted) {
  const auto found = std::ranges::find_if(options, [&](const OptionSummary& option) { return option.is_same(wanted); });
  return found == options.end() ? nullptr : &*found;
}

/// Returns the chosen option if it is a candidate, and otherwise the best candidate that was simulated.
const OptionSummary* featured_candidate(const std::vector<OptionSummary>& options, const OptionSummary& chosen) {
  const auto has_fleet = [](const OptionSummary& option) { return option.candidate && option.fleet != nullptr; };
  const auto best = std::ranges::find_if(options, has_fleet);
  return has_fleet(chosen) ? &chosen : best == options.end() ? nullptr : &*best;
}

}  // namespace

VerdictView::VerdictView(PlanDocument& document, LiveResult& result)
    : result_(result),
      headline_(make_label({}, Tone::kTitle)),
      reason_(make_label({})),
      steps_(make_label({}, Tone::kQuiet)),
      search_(new QPushButton(tr("Search within these limits"))),
      charts_(new QHBoxLayout),
      options_(new OptionsView),
      details_(new VerdictDetails(document, result, overview_of(charts_, options_))),
      what_ifs_(new WhatIfPanel(document, result)),
      findings_(new FindingsPane(document, result)),
      refresh_when_shown_(when_shown(this, [this] { refresh(); })) {
  auto* side = new QWidget;
  side->setMinimumWidth(21 * fontMetrics().height() + 16);
  side->setMaximumWidth(30 * fontMetrics().height());
  side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* panels = new QVBoxLayout(side);
  panels->setContentsMargins({});
  panels->setSpacing(8);
  panels->addWidget(what_ifs_);
  panels->addWidget(findings_, 1);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins(12, 8, 10, 10);
  layout->setSpacing(10);
  layout->addWidget(build_main_column(), 8);
  layout->addWidget(side, 3);

  connect(&document, &PlanDocument::opened, this, [this] { picked_.reset(); });
  connect(&result, &LiveResult::shown_changed, this, refresh_when_shown_);
  connect(&result, &LiveResult::state_changed, this, &VerdictView::show_reason);
  connect(options_, &OptionsView::chosen, this, &VerdictView::choose);
  connect(search_, &QPushButton::clicked, this, &VerdictView::search_wanted);
  connect(what_ifs_, &WhatIfPanel::differences_wanted, details_, &VerdictDetails::show_differences);
  connect(details_, &VerdictDetails::currentChanged, this, refresh_when_shown_, Qt::QueuedConnection);
  connect(details_, &VerdictDetails::field_wanted, this, &VerdictView::field_wanted);
  connect(findings_, &FindingsPane::field_wanted, this, &VerdictView::field_wanted);
}

QWidget* VerdictView::build_main_column() {
  headline_->setObjectName("verdict_headline");
  reason_->setObjectName("verdict_reason");
  steps_->setObjectName("verdict_steps");
  search_->setObjectName("primary");
  auto* top = new QHBoxLayout;
  top->addWidget(headline_, 1);
  top->addWidget(search_);
  auto* words = new QVBoxLayout;
  words->setSpacing(2);
  words->addLayout(top);
  words->addWidget(reason_);
  words->addWidget(steps_);

  auto* tiles = new QHBoxLayout;
  for (FigureTile*& slot : tiles_) {
    auto* tile = slot = new FigureTile;
    tiles->addWidget(tile, 1);
    connect(tile, &FigureTile::clicked, this, [this, tile] {
      if (described_ && !tile->figure().figure.empty())
        details_->explain(described_->candidate, tile->figure().figure, qt(tile->figure().title));
    });
  }
  auto* main = new QWidget;
  main->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* column = new QVBoxLayout(main);
  column->setContentsMargins({});
  column->setSpacing(8);
  column->addLayout(words);
  column->addLayout(tiles);
  column->addWidget(details_, 1);
  return main;
}

void VerdictView::refresh() {
  const LiveResult::Result* shown = result_.shown();
  if (shown == nullptr) return;
  const Comparison& comparison = shown->comparison;
  const std::vector<OptionSummary> options = summarise_options(comparison);
  if (options.empty()) return;
  // The tiles stay with the option that is being explained, also if a quote makes another the best.
  const std::optional<OptionSummary>& wanted = details_->is_explaining() ? described_ : picked_;
  const OptionSummary* picked = wanted ? same_option(options, *wanted) : nullptr;
  const OptionSummary& chosen = picked != nullptr ? *picked : options.front();
  described_ = chosen;

  const ShortVerdict verdict = short_verdict(comparison);
  show_text(headline_, qt(verdict.headline));
  verdict_reason_ = for_window(qt(verdict.reason));
  show_text(steps_, &chosen == options.data() && chosen.is_winner
                        ? for_window(qt(verdict.steps))
                        : tr("The figures below are for: %1").arg(qt(chosen.label)));
  search_->setVisible(std::ranges::none_of(comparison.candidates, [](const auto& c) { return c.rank.has_value(); }) &&
                      comparison.verdict.action != Advice::kKeep);
  show_reason();

  const auto& pinned = result_.pinned();
  const std::vector<OptionSummary> before =
      pinned ? summarise_options(pinned->comparison) : std::vector<OptionSummary>{};
  const OptionSummary* was = same_option(before, chosen);
  const std::vector<KeyFigure> figures = key_figures(comparison, options, chosen);
  const std::vector<KeyFigure> old = pinned && was != nullptr ? key_figures(pinned->comparison, before, *was) : figures;
  for (std::size_t index = 0; index < tiles_.size(); ++index)
    tiles_.at(index)->show_figure(figures.at(index),
                                  old.at(index).title == figures.at(index).title ? old.at(index).value : "");
  options_->show_options(comparison, options, before, static_cast<std::size_t>(&chosen - options.data()));
  show_charts(comparison, options, chosen);

  // Once a candidate's nodes have been changed, the control stays with it, also if that makes another the best.
  const OptionSummary* featured = featured_candidate(options, chosen);
  if (!has_changed_nodes(result_) || (picked != nullptr && picked->candidate))
    result_.set_varied_candidate(featured != nullptr ? featured->candidate : std::nullopt);
  what_ifs_->refresh(chosen.candidate);
  findings_->refresh();
}

void VerdictView::choose(std::size_t row) {
  const LiveResult::Result* shown = result_.shown();
  if (shown == nullptr) return;
  const OptionSummary& picked = picked_.emplace(summarise_options(shown->comparison).at(row));
  if (picked.candidate) Q_EMIT candidate_chosen(*picked.candidate);
  QTimer::singleShot(0, this, &VerdictView::refresh);  // after the table has handled the click
}

void VerdictView::show_charts(const Comparison& comparison, const std::vector<OptionSummary>& options,
                              const OptionSummary& chosen) {
  while (const std::unique_ptr<QLayoutItem> old{charts_->takeAt(0)}) {
    old->widget()->hide();
    old->widget()->deleteLater();  // its menu may be open
  }
  std::vector charts{cumulative_cost_chart(comparison, options, chosen)};
  const OptionSummary* fleet = featured_candidate(options, chosen);
  if (chosen.fleet != nullptr && (fleet == nullptr || !fleet->is_winner)) fleet = &chosen;
  if (!comparison.has_jobs()) {
    charts.push_back(token_cost_chart(comparison));
  } else if (fleet != nullptr) {
    charts.push_back(capacity_chart(comparison, *fleet));
  }
  for (QChart* chart : charts) {
    auto* view = new ChartView(chart);
    view->setMinimumSize(200, 150);
    charts_->addWidget(view, 1);
  }
}

void VerdictView::show_reason() {
  const bool is_updating = !result_.is_current() && result_.is_coming();
  reason_->setMinimumHeight(is_updating ? reason_->height() : 0);  // so that nothing below it moves
  show_text(reason_, !is_updating                ? verdict_reason_
                     : result_.has_early_years() ? early_result(result_.years().back(), result_.varied_candidate())
                                                 : tr("Updating. The figures below are from before the change."));
}

void VerdictView::changeEvent(QEvent* event) {
  if (event->type() == QEvent::PaletteChange) QTimer::singleShot(0, this, refresh_when_shown_);
  QWidget::changeEvent(event);
}

}  // namespace rackcast::ui
