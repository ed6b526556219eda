#include "ui/pages/plan/services_page.hpp"

#include <QVBoxLayout>

#include "ui/pages/tools/estimator_form.hpp"
#include "ui/widgets/forms/field_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

ServicesPage::ServicesPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this, 3, 2);
  rebuild_with_plan(document, this, [this] { build_form(); });
}

void ServicesPage::add_service(PlanForm& form, std::size_t index) {
  const ServiceSpec& shown = document_.plan().services[index];
  const auto set_model = [index](Plan& plan, const std::string& model) { plan.services.at(index).model = model; };
  const auto set_requests = [index](Plan& plan, const std::string& file) {
    plan.services.at(index).requests = file.empty() ? std::nullopt : std::optional<std::filesystem::path>(file);
  };
  FieldForm service = FieldForm(form).child("services", index);
  form.section(tr("Service %1").arg(index + 1));
  service.rows({"name"});
  service.row("model", model_box(form, shown.model, {}, set_model));
  service.rows({"precision"});
  service.row("requests", requests_box(form, shown.requests.value_or("").string(), set_requests));
  service.basic_rows();
  form.advanced(qt(service.path({})), [&] {
    service.optional_rows("api", tr("The catalogue's cheapest"), tr("Your own prices"));
    service.other_rows();
  });
  form.add(button_row({{tr("Remove this service"), [this, index] {
                          document_.restructure([&](Plan& plan) {
                            plan.services.erase(plan.services.begin() + static_cast<std::ptrdiff_t>(index));
                          });
                        }}}));
}

void ServicesPage::build_form() {
  QVBoxLayout* column = refill(left_);
  PlanForm form(document_, column);
  for (std::size_t index = 0; index < document_.plan().services.size(); ++index) add_service(form, index);
  if (document_.plan().services.empty())
    form.section(tr("Services"), tr("This plan has no inference services, so all GPUs are available to jobs."));
  const auto add = [](Plan& plan) {
    ServiceSpec service{.name = "assistant", .model = "llama-3-70b", .precision = "fp8", .users = 200, .pause_s = 60};
    for (int copy = 2; std::ranges::count(plan.services, service.name, &ServiceSpec::name) > 0; ++copy)
      service.name = "assistant " + std::to_string(copy);
    plan.services.push_back(service);
  };
  form.add_button(tr("Add a service"), add, "services");
  if (!document_.plan().services.empty() && !document_.plan().workload.is_empty())
    form.add_button(tr("Remove the jobs, and compare serving alone"), [](Plan& plan) {
      plan.workload = {};
      plan.targets.clear();
    });
  column->addStretch();

  column = refill(right_);
  PlanForm(document_, column)
      .section(tr("How services affect the comparison"),
               tr("A service is a language model that is served around the clock. On each candidate it reserves the "
                  "fewest GPUs that meet its latency targets, and jobs cannot use those GPUs. The cloud cost includes "
                  "the cheapest instances that meet the same targets.\n\n"
                  "With a number of users, the targets apply to the mean latency. With a request trace, they apply to "
                  "the 95th percentile.\n\n"
                  "The Decision step compares each service on your own GPUs, on rented ones and through an API, and "
                  "gives the "
                  "token volume at which GPUs pay. "
                  "To decide about serving alone, remove the jobs."));
  column->addStretch();
}

}  // namespace rackcast::ui
