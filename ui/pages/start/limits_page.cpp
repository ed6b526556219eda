#include "ui/pages/start/limits_page.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>
#include <QScrollArea>
#include <array>

#include "ui/pages/plan/workload_page.hpp"
#include "ui/pages/start/suggestion_card.hpp"
#include "ui/widgets/numbers.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {
namespace {

constexpr const char* kDefaultWaitLabel = "default_wait";
constexpr const char* kWaitBox = "acceptable_wait";

/// Adds the single budget, or the budgets by year, with a button that changes to the other without losing an amount.
void add_budget_form(PlanForm& form) {
  FieldForm fields(form);
  const std::vector<YearBudget>& budgets = form.shown_plan().budgets;
  if (budgets.empty()) {
    fields.rows({"budget"});
    form.add_button(
        QObject::tr("Give budgets by year"),
        [](Plan& plan) { plan.budgets = {{1, std::exchange(plan.budget, {}).value_or(0)}}; }, "budgets");
    return;
  }
  fields.list("budgets", {}, YearBudget{}, {.item_name = QObject::tr("budget")});
  form.add_button(QObject::tr("Add a year's budget"),
                  [last = fields.child("budgets").field("year").range.most](Plan& plan) {
                    // Take the year after the latest, or else the first that has no budget.
                    int year = std::ranges::max(plan.budgets, {}, &YearBudget::year).year + 1;
                    if (year > last) year = 1;
                    while (std::ranges::count(plan.budgets, year, &YearBudget::year) > 0) ++year;
                    if (year <= last) plan.budgets.push_back({year, 0});
                  });
  if (budgets.size() > 1) return;
  form.add_button(QObject::tr("Use it as a limit on year 1 alone"),
                  [](Plan& plan) { plan.budget = std::exchange(plan.budgets, {}).front().amount; });
}

void add_target_form(PlanForm& form, OpenRows& open) {
  FieldForm(form).list("targets", QObject::tr("Add a wait target"), WaitTarget{4},
                       {.columns = {"wait_hours", "percentile", "max_gpus"},
                        .item_name = QObject::tr("target"),
                        .open = &open,
                        .details_per_line = 2});
}

}  // namespace

LimitsPage::LimitsPage(PlanDocument& document, const WorkloadPage& jobs)
    : document_(document), form_(make_scroll_area()), suggestions_(new SuggestionCard(document)) {
  auto* side = new QVBoxLayout;
  side->setContentsMargins(0, 10, 14, 10);
  side->addWidget(suggestions_);
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  layout->addWidget(form_, 7);
  layout->addLayout(side, 3);
  rebuild_with_plan(document, this, [this] { build_form(); });
  connect(&jobs, &WorkloadPage::audit_changed, this, [this, &jobs] {
    if (const auto& audit = jobs.audit()) show_default(default_wait(*audit));
  });
  connect(&document, &PlanDocument::opened, this, [this] { show_default({}); });
  show_default({});
  build_form();
}

void LimitsPage::show_default(const DefaultWait& wait) {
  default_hours_ = wait.hours;
  default_text_ = localized(qt(describe_default_wait(wait)));
  // The form is not rebuilt, because the user may be typing in it.
  for (QLabel* label : form_->findChildren<QLabel*>(kDefaultWaitLabel)) label->setText(default_text_);
  for (const QWidget* box : form_->findChildren<QWidget*>(kWaitBox))
    box->findChild<QLineEdit*>()->setPlaceholderText(QString::number(default_hours_));
}

void LimitsPage::build_form() {
  const Plan& plan = document_.plan();
  auto* columns = new QHBoxLayout;
  columns->setSpacing(12);
  refill(form_)->addLayout(columns);
  const auto add_column = [columns] {
    auto* cards = new QVBoxLayout;
    cards->setSpacing(12);
    columns->addLayout(cards, 1);
    return cards;
  };
  QVBoxLayout* left = add_column();
  QVBoxLayout* budget = add_step_card(left, tr("Budget"), 1);
  budget->addWidget(make_label(plan.budgets.empty()
                                   ? tr("The most that the purchases may cost, including tax.")
                                   : tr("The money for purchases, including tax, by the year in which it arrives. "
                                        "Unspent money carries forward."),
                               Tone::kQuiet));
  PlanForm money(document_, budget);
  FieldForm(money).rows({"currency"});
  add_budget_form(money);
  budget->addStretch();
  add_room(add_step_card(left, tr("Machine room"), 1));

  QVBoxLayout* right = add_column();
  add_wait(add_step_card(right, tr("Acceptable wait"), 1));
  add_outlook(add_step_card(right, tr("Outlook"), 1));
}

void LimitsPage::add_room(QVBoxLayout* column) {
  const bool has_estate = document_.plan().existing.has_value();
  column->addWidget(make_label(
      has_estate ? tr("Old and new hardware must fit in every year.") : tr("The hardware must fit in every year."),
      Tone::kQuiet));
  PlanForm form(document_, column);
  FieldForm site = FieldForm(form).child("site");
  site.rows({"max_it_kw"});
  if (has_estate) FieldForm(form).child("existing").rows({"it_kw"});
  site.rows({"max_racks", "own_room"});
  column->addStretch();
}

void LimitsPage::add_wait(QVBoxLayout* column) {
  const Plan& plan = document_.plan();
  PlanForm form(document_, column);
  if (plan.workload.is_empty() && !plan.services.empty()) {
    form.add(make_label(tr("This plan has no jobs that could queue. Each service has its own latency targets, on the "
                           "Services tab of Today."),
                        Tone::kQuiet));
    return column->addStretch();
  }
  QLabel* today = make_label(default_text_, Tone::kQuiet);
  today->setObjectName(kDefaultWaitLabel);
  form.add(today);
  const WaitTarget first = plan.targets.empty() ? WaitTarget{} : plan.targets.front();
  if (plan.targets.size() > 1 || first.min_gpus || !first.accounts.empty()) {
    add_target_form(form, open_);
  } else {
    add_first_target(form, first);
    form.add_button(tr("Add a second target"), [this](Plan& edited) { edited.targets.resize(2, {default_hours_}); });
  }
  column->addStretch();
}

void LimitsPage::add_first_target(PlanForm& form, const WaitTarget& shown) {
  // The plan has a target as soon as one of the three boxes differs from its default.
  const auto typed = std::make_shared<std::array<std::optional<double>, 3>>();
  if (!form.shown_plan().targets.empty()) *typed = {shown.wait_hours, shown.percentile, shown.max_gpus};
  const auto add_box = [&](std::size_t index, const QString& label, const Range& range, const QString& unset,
                           const std::string& unit) {
    const auto set = [this, typed, index](Plan& plan, std::optional<double> value) {
      typed->at(index) = value;
      const auto& [hours, percentile, max_gpus] = *typed;
      const WaitTarget target{.wait_hours = hours.value_or(default_hours_),
                              .percentile = percentile.value_or(WaitTarget{}.percentile),
                              .max_gpus = max_gpus};
      plan.targets.assign(hours || target != WaitTarget{default_hours_} ? 1 : 0, target);
    };
    QWidget* box = form.number_box(typed->at(index), range, false, unset, set, unit);
    static constexpr std::array kKeys{"wait_hours", "percentile", "max_gpus"};
    form.row(label, with_path(box, std::string("targets[0].") + kKeys.at(index)));
    return box;
  };
  add_box(0, tr("Jobs start within (h)"), {0, 1e5}, QString::number(default_hours_), "h")->setObjectName(kWaitBox);
  add_box(1, tr("Share of the jobs (%)"), {1, 100}, QString::number(WaitTarget{}.percentile), "%");
  add_box(2, tr("Largest job covered (GPUs)"), {0, 1e6}, tr("any"), "GPUs");
}

void LimitsPage::add_outlook(QVBoxLayout* column) {
  column->addWidget(make_label(tr("The country sets the usual prices of power and staff."), Tone::kQuiet));
  PlanForm form(document_, column);
  FieldForm plan(form);
  if (!document_.plan().workload.is_empty()) plan.child("workload").rows({"growth"});
  plan.rows({"years"});
  plan.child("site").rows({"country"});
  plan.child("finance").rows({"lead_months"});
  column->addStretch();
}

}  // namespace rackcast::ui
