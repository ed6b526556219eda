#include "ui/pages/plan/money_page.hpp"

#include <QVBoxLayout>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

MoneyPage::MoneyPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_money(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_cloud(); }));
}

void MoneyPage::build_money() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  FieldForm plan(form);
  form.section(tr("Plan"), tr("Enter all prices in this currency, without tax. The budget is on the Limits page."));
  plan.skip({"format", "$schema", "budget"});
  plan.other_rows();
  form.section(tr("Finance"), tr("Rates and shares are fractions: 0.04 is 4%. Exchange rates are in the catalogue."));
  plan.child("finance").other_rows();
  column->addStretch();
}

void MoneyPage::build_cloud() {
  const CloudSpec& shown = document_.plan().cloud;
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  FieldForm cloud = FieldForm(form).child("cloud");
  form.section(
      tr("Cloud"),
      tr("These terms apply to renting and to cloud bursting. The verdict uses the cheapest provider that you allow."));
  const auto set_provider = [](Plan& plan, const std::string& id) {
    plan.cloud.provider = id.empty() ? std::nullopt : std::optional(id);
    plan.cloud.region.reset();
    plan.cloud.gpus.clear();
  };
  cloud.row("provider", form.choice_box(shown.provider.value_or(""), cloud.choices("provider"),
                                        cloud.unset_choice("provider"), set_provider, true));
  cloud.rows({"region"});
  // The form offers one model at a time. A list of several from the plan's text is kept as one more choice.
  Choices gpus = cloud.choices("gpus");
  const std::string rented = listed(shown.gpus, "or");
  if (shown.gpus.size() > 1) gpus.emplace_back(rented, qt(rented));
  const auto set_gpus = [rented, several = shown.gpus](Plan& plan, const std::string& id) {
    plan.cloud.gpus = id == rented ? several : std::vector<std::string>(id.empty() ? 0 : 1, id);
  };
  cloud.row("gpus", form.choice_box(rented, gpus, cloud.unset_choice("gpus"), set_gpus));
  cloud.rows({"also", "residency", "discount"});
  cloud.skip({"commitments", "any_gpu", "egress_waiver"});
  cloud.other_rows();
  cloud.rows({"commitments", "any_gpu", "egress_waiver"});
  column->addStretch();
}

}  // namespace rackcast::ui
