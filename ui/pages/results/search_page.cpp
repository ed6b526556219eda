#include "ui/pages/results/search_page.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QScrollBar>

#include "hardware_db/support/text.hpp"
#include "simcore/compat/optimize.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/fleet_report.hpp"
#include "simcore/reports/right_sizing/use_studies_text.hpp"
#include "simcore/reports/search_report.hpp"
#include "ui/charts/charts.hpp"
#include "ui/pages/results/roadmap_view.hpp"
#include "ui/widgets/chart_view.hpp"
#include "ui/widgets/form_and_answer.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/forms/number_box.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/text_table_view.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

/// Returns the plan without what adopting a design or saving adds, so that neither marks the search as stale.
Plan question_in(Plan plan, std::size_t candidates) {
  plan.candidates.resize(std::min(plan.candidates.size(), candidates));
  if (plan.prices && price_changes(plan, Catalog::built_in()).empty()) plan.prices.reset();
  return plan;
}

/// Divides the columns of a table of designs among tables that fit the page. Each ends with the long names, which may
/// be cut short there.
std::vector<TextTable> in_narrow_parts(const TextTable& table) {
  constexpr std::size_t kColumnsPerPart = 6;
  std::vector<TextTable> parts;
  for (std::size_t first = 1; first < table.header.size(); first += kColumnsPerPart) {
    TextTable& part = parts.emplace_back(TextTable{.title = table.title, .roles = table.roles});
    part.rows.resize(table.rows.size());
    const auto take = [&](std::size_t column) {
      part.header.push_back(table.header[column]);
      part.alignment += table.aligns_right(column) ? 'r' : 'l';
      for (std::size_t row = 0; row < table.rows.size(); ++row) part.rows[row].push_back(table.rows[row][column]);
    };
    for (std::size_t column = first; column < std::min(first + kColumnsPerPart, table.header.size()); ++column)
      take(column);
    take(0);
  }
  return parts;
}

/// Lists the limits that every design must keep, one on each line.
QString limits_in_words(const Plan& plan) {
  const QString currency = qt(plan.currency.value_or(kDefaultCurrency));
  QStringList lines;
  if (plan.budget) lines << QObject::tr("%1 %2 for the purchases of year 1").arg(currency, rounded_text(*plan.budget));
  for (const YearBudget& budget : plan.budgets)
    lines << QObject::tr("%1 %2 from year %3").arg(currency, rounded_text(budget.amount)).arg(budget.year);
  if (plan.site.max_it_kw) lines << QObject::tr("%L1 kW in the room").arg(*plan.site.max_it_kw);
  if (plan.site.max_racks) lines << qt(counted(static_cast<std::size_t>(*plan.site.max_racks), "rack"));
  for (const WaitTarget& target : plan.targets) {
    QString jobs = QObject::tr("the chosen jobs");
    if (!target.min_gpus && target.accounts.empty())
      jobs = target.max_gpus ? QObject::tr("jobs of up to %L1 GPUs").arg(*target.max_gpus) : QObject::tr("jobs");
    lines << QObject::tr("%L1% of %2 start within %3 h")
                 .arg(target.percentile)
                 .arg(jobs, rounded_text(target.wait_hours));
  }
  return lines.empty() ? QObject::tr("The plan sets no budget, room limit or wait target.")
                       : "•  " + lines.join("\n•  ");
}

void add_design_effect(QVBoxLayout* column, const UseEffect& effect) {
  const StudyText text = design_effect_text(effect);
  column->addWidget(make_label(qt(text.title), Tone::kHeading));
  QLabel* summary = make_label(as_lines(text.summary, "•  "), Tone::kCard);
  summary->setObjectName("use_effect_summary");
  column->addWidget(summary);
  for (const TextTable& table : text.tables) add_table(column, table);
  column->addWidget(make_label(as_lines(text.notes), Tone::kQuiet));
}

}  // namespace

SearchPage::SearchPage(PlanDocument& document)
    : document_(document),
      form_(make_scroll_area()),
      result_(make_scroll_area()),
      stale_(make_label({}, Tone::kWarning)),
      added_(make_label({}, Tone::kCard)) {
  added_->setObjectName("search_added");
  // The button stands outside the scrolling form, so that it is always in view.
  auto* side = new QWidget;
  auto* side_column = new QVBoxLayout(side);
  side_column->setContentsMargins({});
  side_column->addWidget(form_, 1);
  QWidget* button = primary_button(tr("Search"), [this] { run(); });
  button->layout()->setContentsMargins(14, 0, 14, 10);
  side_column->addWidget(button);
  lay_out_form_and_answer(this, side, 400, stale_, result_)->addWidget(added_);

  rebuild_with_plan(document, this, [this] { build_form(); });
  connect(&document, &PlanDocument::opened, this, [this] {
    runner_.cancel();
    asked_.reset();
    show_text(stale_, {});
    show_introduction();
  });
  connect(&document, &PlanDocument::changed, this, when_shown(this, [this] {
    const bool is_stale =
        asked_ && question_in(*asked_, SIZE_MAX) != question_in(document_.plan(), asked_->candidates.size());
    show_text(stale_, is_stale ? tr("The plan has changed since this search.") : QString());
    show_text(added_, {});
  }));
  connect(&runner_, &CommandRunner::running_changed, this, [this](bool running) {
    if (!running) show_introduction();
  });
  connect(&runner_, &CommandRunner::answered, this, [this](const std::string& json) {
    front_ = from_json_text<Comparison>(json);
    use_effect_ = use_effect_in(json);
    show_front();
  });
  show_failures(runner_, result_);
}

void SearchPage::show_introduction() {
  show_text(added_, {});
  refill(result_)->addWidget(
      make_label(tr("Rackcast can search for a design. It tries GPUs, node counts, fabrics, storage, cloud bursting, "
                    "and the years in which to buy and retire, within your limits, and shows the designs that no other "
                    "beats on cost, queue wait and throughput "
                    "together. A cancelled search resumes where it stopped."),
                 Tone::kCard),
      0, Qt::AlignTop);
}

void SearchPage::build_form() {
  QVBoxLayout* column = refill(form_);
  PlanForm form(document_, column);
  FieldForm search = FieldForm(form).child("search");
  form.section(tr("Limits"));
  QLabel* limits = make_label({});
  limits->setObjectName("search_limits");
  form.add(limits);
  form.follow(limits, [this, limits](LivePlan&) { show_text(limits, limits_in_words(document_.plan())); });
  form.add(button_row({{tr("Change the limits"), [this] { Q_EMIT limits_wanted(); }}}));
  form.section(tr("Designs to try"));
  search.rows({"gpus"});
  search.basic_rows();
  if (!document_.plan().workload.is_empty()) {
    auto* box = new QCheckBox(tr("Show the effect of GPU utilisation"));
    box->setToolTip(
        tr("Searches both at the jobs' measured or typical utilisation and with fully busy GPUs, and "
           "compares the two designs. This takes about twice as long."));
    box->setChecked(wants_use_effect_);
    connect(box, &QCheckBox::toggled, this, [this](bool on) { wants_use_effect_ = on; });
    form.add(box);
  }
  search.other_rows();
  column->addStretch();
}

void SearchPage::run() {
  asked_ = document_.plan();
  show_text(stale_, {});
  QStringList arguments{"optimize", "-", "--json", "--user-cache"};
  if (wants_use_effect_ && !document_.plan().workload.is_empty()) arguments << "--gpu-use-effect";
  runner_.start(arguments, document_.text());
  if (runner_.is_running())
    refill(result_)->addWidget(make_label(tr("Searching. This may take a minute…"), Tone::kQuiet), 0, Qt::AlignTop);
}

void SearchPage::show_front() {
  QVBoxLayout* column = refill(result_);
  // Only the first sentence comes before the roadmap, so that both fit on a small screen.
  const std::vector<std::string>& sentences = front_.recommendation;
  const auto rest = front_.candidates.empty() || sentences.empty() ? sentences.end() : sentences.begin() + 1;
  QLabel* summary = front_.candidates.empty() ? make_label(as_lines(sentences, "•  "), Tone::kWarning)
                                              : make_label(as_lines({sentences.begin(), rest}), Tone::kCard);
  summary->setObjectName("search_summary");
  column->addWidget(summary);
  if (use_effect_) add_design_effect(column, *use_effect_);
  if (front_.candidates.empty()) {
    column->addStretch();
    return;
  }
  if (use_effect_) column->addWidget(make_label(tr("Designs for the plan as it is"), Tone::kHeading));
  design_ = new QComboBox;
  design_->setAccessibleName(tr("Design to show"));
  design_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  for (const CandidateResult& design : front_.candidates) design_->addItem(qt(design.name));
  design_->setCurrentIndex(static_cast<int>(front_.search.value_or(SearchReport{}).cheapest.value_or(0)));
  auto* bar = new QHBoxLayout;
  bar->addWidget(make_label(tr("Design:")));
  bar->addWidget(design_, 1);
  bar->addWidget(primary_button(tr("Make it a candidate"),
                                [this] { adopt_design(static_cast<std::size_t>(design_->currentIndex())); }));
  column->addLayout(bar);
  roadmap_ = new QWidget;
  (new QVBoxLayout(roadmap_))->setContentsMargins({});
  column->addWidget(roadmap_);
  connect(design_, &QComboBox::currentIndexChanged, this, &SearchPage::show_roadmap);
  show_roadmap();
  add_designs(column);
  column->addWidget(make_label(as_lines({rest, sentences.end()}, "•  "), Tone::kCard));
  column->addWidget(make_label(as_lines(front_.warnings, "•  "), Tone::kWarning));
  column->addStretch();
}

void SearchPage::show_roadmap() {
  show_text(added_, {});
  qDeleteAll(roadmap_->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
  const Comparison shown = with_baseline_first(front_);
  add_roadmap(qobject_cast<QVBoxLayout*>(roadmap_->layout()), shown,
              static_cast<std::size_t>(design_->currentIndex()) + (shown.baseline ? 1 : 0));
}

void SearchPage::choose_design(std::size_t index) {
  if (index >= front_.candidates.size()) return;
  design_->setCurrentIndex(static_cast<int>(index));
  QScrollBar* scroll = result_->verticalScrollBar();
  scroll->setValue(design_->mapTo(result_->widget(), QPoint()).y() - 10);
  design_->setFocus();
}

void SearchPage::add_designs(QVBoxLayout* column) {
  column->addWidget(make_label(tr("Click a point or a row to see that design's roadmap."), Tone::kQuiet));
  auto* charts = new QHBoxLayout;
  column->addLayout(charts);
  for (const bool of_waits : {true, false}) {
    auto* view = new ChartView(front_chart(front_, of_waits));
    view->setFixedHeight(290);
    charts->addWidget(view);
    connect(view, &ChartView::mark_chosen, this, &SearchPage::choose_design);
  }
  const TextTable table = front_table(front_);
  column->addWidget(make_label(qt(table.title), Tone::kHeading));
  for (const TextTable& part : in_narrow_parts(table)) {
    auto* rows = new TextTableView(part);
    rows->setObjectName("front");
    column->addWidget(rows);
    connect(rows, &TextTableView::cell_chosen, this, &SearchPage::choose_design);
  }
}

void SearchPage::adopt_design(std::size_t index) {
  const CandidateResult& design = front_.candidates.at(index);
  const QString about = qt(design.name) + ". " + as_lines({design.found.value_or(Found{}).binding});
  const auto is_it = [&](const Candidate& candidate) {
    return candidate_text(candidate) == design.found.value_or(Found{}).design;
  };
  if (std::ranges::any_of(document_.plan().candidates, is_it))
    return show_text(added_, tr("Already a candidate: %1").arg(about));
  try {
    Plan plan = document_.plan();
    adopt(plan, design, document_.base());
    document_.restructure([&](Plan& open) { open = plan; });
    show_text(added_, tr("Now a candidate: %1").arg(about));
  } catch (const InputError& error) {
    show_text(added_, for_window(error.what()));
  }
}

}  // namespace rackcast::ui
