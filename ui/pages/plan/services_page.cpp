#include "ui/pages/plan/services_page.hpp"

#include <QVBoxLayout>

#include "ui/pages/tools/estimator_form.hpp"
#include "ui/widgets/theme.hpp"

namespace rackcast::ui {

ServicesPage::ServicesPage(PlanDocument& document) : document_(document) {
  std::tie(left_, right_) = make_columns(this, 3, 2);
  connect(&document, &PlanDocument::restructured, this, when_shown(this, [this] { build_form(); }));
}

void ServicesPage::add_service(PlanForm& form, std::size_t index) {
  const ServiceSpec& shown = document_.plan().services[index];
  const auto service = [index](Plan& plan) -> ServiceSpec& { return plan.services.at(index); };
  form.section(tr("Service %1").arg(index + 1));
  form.row(tr("Name"), form.text(at(service, &ServiceSpec::name)));
  form.row(tr("Model"), model_box(form, shown.model, {},
                                  [=](Plan& plan, const std::string& model) { service(plan).model = model; }));
  form.row(tr("Precision"),
           form.choice(at(service, &ServiceSpec::precision), including(serving_precisions(), shown.precision)));
  form.row(tr("Engine"), form.choice(at(service, &ServiceSpec::engine), serving_engines()));
  form.row(tr("Load"),
           requests_box(form, shown.requests.value_or("").string(), [=](Plan& plan, const std::string& file) {
             service(plan).requests = file.empty() ? std::nullopt : std::optional<std::filesystem::path>(file);
           }));
  if (shown.requests) {
    form.row(tr("Times as fast"), form.number(at(service, &ServiceSpec::request_factor), {0.001, 1000}));
  } else {
    form.row(tr("Users at the peak"), form.number(at(service, &ServiceSpec::users), {1, 1e7}));
    form.row(tr("Pause after an answer (s)"), form.number(at(service, &ServiceSpec::pause_s), {0, 1e5}));
    form.row(tr("Tokens in a request"), form.number(at(service, &ServiceSpec::input_tokens), {1, 1e7}));
    form.row(tr("Tokens in an answer"), form.number(at(service, &ServiceSpec::output_tokens), {1, 1e7}));
  }
  form.row(tr("First token within (ms)"), form.number(at(service, &ServiceSpec::max_ttft_ms), {1, 1e8}));
  form.row(tr("Each further one (ms)"), form.number(at(service, &ServiceSpec::max_tpot_ms), {0.1, 1e6}));
  form.row(tr("Mean load against peak"), form.number(at(service, &ServiceSpec::mean_load), {0.001, 1}));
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
    form.section(tr("Services"), tr("This plan has none, so every GPU is for jobs."));
  const auto add = [](Plan& plan) {
    ServiceSpec service{.name = "assistant", .model = "llama-3-70b", .precision = "fp8", .users = 200, .pause_s = 60};
    for (int copy = 2; std::ranges::count(plan.services, service.name, &ServiceSpec::name) > 0; ++copy)
      service.name = "assistant " + std::to_string(copy);
    plan.services.push_back(service);
  };
  form.add(button_row({{tr("Add a service"), [this, add] { document_.restructure(add); }}}));
  column->addStretch();

  column = refill(right_);
  PlanForm(document_, column)
      .section(tr("What a service does to the comparison"),
               tr("A service is a language model that answers day and night. On each candidate it gets the fewest GPUs "
                  "that meet "
                  "its latency targets, and jobs cannot use those. Renting includes the cheapest instances that do the "
                  "same.\n\n"
                  "Targets are means for users, and hold for 95% of the requests of a trace.\n\n"
                  "The results give its GPUs and its cost for a million tokens."));
  column->addStretch();
}

}  // namespace rackcast::ui
