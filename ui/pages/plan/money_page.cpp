#include "ui/pages/plan/money_page.hpp"

#include <QLabel>
#include <QVBoxLayout>

#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

MoneyPage::MoneyPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  rebuild_with_plan(document, this, [this] {
    build_money();
    build_cloud();
  });
}

void MoneyPage::build_money() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  FieldForm plan(form);
  FieldForm finance = plan.child("finance");
  form.section(tr("Plan"), tr("Enter all prices in the plan's currency, without tax."));
  plan.skip({"format", "$schema", "budget"});
  plan.basic_rows();
  form.section(tr("Owning"));
  finance.basic_rows();
  form.advanced("finance", [&] {
    finance.other_rows();
    plan.other_rows();
  });
  const auto add_spreads = [&] {
    form.add(make_label(tr("A spread of 25% means that one outcome in ten is more than 25% higher, and one in ten is "
                           "lower by the same factor."),
                        Tone::kQuiet));
    plan.child("uncertainty").other_rows();
  };
  form.advanced("spreads", add_spreads, tr("Uncertainty of the inputs"));
  column->addStretch();
}

void MoneyPage::build_cloud() {
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  FieldForm cloud = FieldForm(form).child("cloud");
  form.section(
      tr("Renting"),
      tr("These terms apply to renting and to cloud bursting. The verdict uses the cheapest provider that you allow."));
  const auto set_provider = [](Plan& plan, const std::string& id) {
    plan.cloud.provider = id.empty() ? std::nullopt : std::optional(id);
    plan.cloud.region.reset();
    plan.cloud.gpus.clear();
  };
  cloud.row("provider", form.choice_box(document_.plan().cloud.provider.value_or(""), cloud.choices("provider"),
                                        cloud.unset_choice("provider"), set_provider));
  cloud.rows({"also", "residency"});
  cloud.other_rows();
  column->addStretch();
}

}  // namespace rackcast::ui
