#include "ui/pages/plan/money_page.hpp"

#include <QVBoxLayout>

#include "hardware_db/support/text.hpp"
#include "ui/widgets/plan_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

MoneyPage::MoneyPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_money(); }));
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_cloud(); }));
}

void MoneyPage::build_money() {
  const Catalog& catalog = document_.catalog();
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  form.section(tr("Plan"), tr("Every price that you type is in this currency, without tax."));
  form.row(tr("Title"), form.text(at(&Plan::name)));
  form.row(tr("Currency"), form.choice(at(&Plan::currency), plain_choices(catalog.currencies.ids()),
                                       tr("Default (%1)").arg(kDefaultCurrency)));
  form.row(tr("Service life (years)"), form.number(at(&Plan::years), {0.1, 30}, QString::number(kDefaultYears)));
  form.row(tr("Purchase budget"), form.number(at(&Plan::budget), {0, 1e15}, tr("no limit")));

  const auto finance = at(&Plan::finance);
  const auto usual = [](const Fact& fact) { return QString::number(fact.value()); };
  form.section(tr("Finance"), tr("Rates and shares are fractions: 0.04 is 4%. Exchange rates are in the catalogue."));
  form.row(tr("Discount rate"),
           form.number(at(finance, &FinanceSpec::discount_rate), {0, 0.5}, usual(catalog.rules.discount_rate)));
  form.row(tr("Inflation"), form.number(at(finance, &FinanceSpec::inflation), {-0.2, 0.5}));
  form.row(tr("Tax that is not reclaimed"), form.number(at(finance, &FinanceSpec::tax_rate), {0, 0.5}));
  form.row(tr("Residual share"), form.number(at(finance, &FinanceSpec::residual_share), {0, 1}));
  form.row(tr("Delivery (months)"), form.number(at(finance, &FinanceSpec::lead_months), {0, 36}));
  form.row(tr("Warranty (years)"),
           form.number(at(finance, &FinanceSpec::warranty_years), {0, 30}, usual(catalog.rules.warranty_years)));
  form.row(tr("Support a year after it"),
           form.number(at(finance, &FinanceSpec::support_share), {0, 1}, usual(catalog.rules.support_share)));
  form.row(tr("Licences, a GPU-year"), form.number(at(finance, &FinanceSpec::licence_per_gpu_year), {0, 1e10}));
  form.row(tr("Staff (full-time)"),
           form.number(at(finance, &FinanceSpec::staff_fte), {0, 1000}, tr("by the number of GPUs")));
  column->addStretch();
}

void MoneyPage::build_cloud() {
  const Catalog& catalog = document_.catalog();
  const Plan& plan = document_.plan();
  const std::string provider = plan.cloud.provider.value_or(kDefaultProvider);
  QVBoxLayout* column = refill(right_);
  PlanForm form(document_, column);
  form.section(tr("Cloud"), tr("For renting instead of buying, and for bursting."));
  const auto set_provider = [](Plan& p, const std::string& id) {
    p.cloud.provider = id;
    p.cloud.region.reset();
    p.cloud.gpus.clear();
  };
  form.row(tr("Provider"), form.choice_box(provider, plain_choices(catalog.providers.ids()), {}, set_provider, true));
  form.row(tr("Region"), form.choice(at(&Plan::cloud, &CloudSpec::region), plain_choices(regions_of(provider, catalog)),
                                     tr("Nearest the site")));
  Choices gpus = plain_choices(gpus_of(provider, catalog));
  const std::string rented = listed(plan.cloud.gpus, "or");
  if (plan.cloud.gpus.size() > 1) gpus.emplace_back(rented, qt(rented));
  form.row(tr("GPU to rent"),
           form.choice_box(rented, gpus, tr("Cheapest for each job"),
                           [rented, several = plan.cloud.gpus](Plan& p, const std::string& id) {
                             p.cloud.gpus = id == rented ? several : std::vector<std::string>(id.empty() ? 0 : 1, id);
                           }));
  form.row(tr("Discount (0 to 0.99)"), form.number(at(&Plan::cloud, &CloudSpec::discount), {0, 0.99}, tr("none")));

  const auto cloud = at(&Plan::cloud);
  form.row(tr("Data must stay in"), form.words(at(cloud, &CloudSpec::residency), tr("anywhere, or as in CH, EU")));
  form.row(tr("Also price at"), form.words(at(cloud, &CloudSpec::also), tr("as in RunPod, Nebius")));
  form.row(tr("Share that finds spot"),
           form.number(at(cloud, &CloudSpec::spot_share), {0, 1}, QString::number(catalog.rules.spot_share.value())));
  form.row(tr("Egress (GB a GPU-hour)"), form.number(at(cloud, &CloudSpec::egress_gb_per_gpu_hour), {0, 1e6},
                                                     QString::number(catalog.rules.egress_gb_per_gpu_hour.value())));
  form.row(tr("Storage to rent (TB)"),
           form.number(at(cloud, &CloudSpec::storage_tb), {0, 1e7}, tr("as each candidate has")));
  form.row(tr("Staff when renting"),
           form.number(at(cloud, &CloudSpec::staff_fte), {0, 1000},
                       tr("%1 of that when owning").arg(qt(percent(catalog.rules.cloud_staff_share.value())))));
  form.add(form.flag(at(cloud, &CloudSpec::commitments), tr("Commit for one or three years where that is cheaper")));
  column->addStretch();
}

}  // namespace rackcast::ui
