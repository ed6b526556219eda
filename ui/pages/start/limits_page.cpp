#include "ui/pages/start/limits_page.hpp"

#include <QVBoxLayout>

#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

void add_budget_form(PlanForm& form) {
  FieldForm fields(form);
  const std::vector<YearBudget>& budgets = form.shown_plan().budgets;
  if (budgets.empty()) {
    fields.rows({"budget"});
    form.add_button(QObject::tr("Give budgets by year"),
                    [](Plan& plan) { plan.budgets = {{1, std::exchange(plan.budget, {}).value_or(0)}}; });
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

void add_target_form(PlanForm& form, OpenRows* open) {
  ListLayout layout{.item_name = QObject::tr("target"), .open = open, .details_per_line = 2};
  if (open != nullptr) layout.columns = {"wait_hours", "percentile", "max_gpus"};
  FieldForm(form).list("targets", QObject::tr("Add a wait target"), WaitTarget{4}, layout);
}

LimitsPage::LimitsPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this, 3, 2);
  rebuild_with_plan(document, this, [this] { build_form(); });
}

void LimitsPage::build_form() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  form.section(tr("Budget in %1").arg(qt(document_.plan().currency.value_or(kDefaultCurrency))),
               document_.plan().budgets.empty()
                   ? tr("The most that the purchases of year 1 may cost, including tax.")
                   : tr("The money for purchases, including tax, by the year in which it arrives. "
                        "Unspent money carries forward."));
  add_budget_form(form);
  form.section(tr("Wait targets"), tr("Each target must hold in every year. For example, 95% of jobs of up to 4 GPUs "
                                      "start within 4 hours."));
  add_target_form(form);
  form.section(tr("Machine room"), tr("The whole fleet, with the existing estate, must fit in every year."));
  FieldForm(form).child("site").rows({"max_it_kw", "max_racks"});
  column->addStretch();

  column = refill(right_);
  PlanForm(document_, column)
      .section(
          tr("How limits affect the comparison"),
          tr("A candidate that breaks a limit in any year gets no rank, and the results name the year and the "
             "amount. \"Find a design\" returns only designs that keep every limit.\n\n"
             "The Candidates page checks the budget and the room as you type. Wait targets need a replay, so the "
             "timeline in the results shows them.\n\n"
             "A wait counts from the time at which a job becomes eligible. No target applies before year 1's order "
             "is delivered."));
  column->addStretch();
}

}  // namespace rackcast::ui
