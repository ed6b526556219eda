#include "simcore/planning/comparison/verdict/api_option.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/cloud/rent_cost.hpp"
#include "simcore/planning/comparison/verdict/judge.hpp"

namespace rackcast {
namespace {

/// Returns the price of a full year's tokens.
double yearly_token_cost(const ServiceResult& load, double input_per_million, double output_per_million) {
  return load.mean_load * kYear.value() / 1e6 *
         (load.input_tokens_per_s * input_per_million + load.output_tokens_per_s * output_per_million);
}

/// Gives a service the plan's API prices, or else the catalogue's cheapest that keep to the residency rule. Returns
/// whether there are any.
bool find_api(const CostModel& model, const ServiceSpec& spec, const ServiceResult& load, ServiceChoice& choice) {
  if (spec.api) {
    choice.input_per_million = spec.api->input_per_million;
    choice.output_per_million = spec.api->output_per_million;
    choice.api_provenance = Provenance::from_plan();
    return true;
  }
  for (const ApiOffer& api : model.catalog.apis) {
    if (spec.self_hosted || api.model != spec.model || !may_hold_data(model.plan.cloud, api.country, api.in_eu))
      continue;
    const double input = model.catalog.convert(api.input_per_million, model.site.currency).value();
    const double output = model.catalog.convert(api.output_per_million, model.site.currency).value();
    if (!choice.api_provider.empty() &&
        yearly_token_cost(load, input, output) >=
            yearly_token_cost(load, choice.input_per_million, choice.output_per_million))
      continue;
    choice.api_provider = api.provider;
    choice.input_per_million = input;
    choice.output_per_million = output;
    choice.api_provenance = api.output_per_million.provenance;
  }
  return !choice.api_provider.empty();
}

void pay_for_tokens(const ServiceChoice& choice, const ServiceResult& load, const Horizon& horizon, CashFlow& flow) {
  for (int year = 1; year <= horizon.count(); ++year)
    flow.pay(CostKind::kApi, year,
             horizon.length(year) * yearly_token_cost(load, choice.input_per_million, choice.output_per_million));
}

/// Returns whether that many GPUs still meet a service's latency targets at `factor` times its load.
bool serves(ServiceDemand demand, double factor, const std::string& gpu_id, int gpus, const CostModel& model,
            Simulator& simulator) {
  if (factor <= 1) return true;
  if (factor > 1e6) return false;
  demand.users *= factor;
  for (ServedRequest& request : demand.requests) request.arrival = request.arrival / factor;
  const Gpu& gpu = model.hardware.gpus.at(gpu_id);
  const CloudOffer node{.gpu = gpu_id, .fabric = kDefaultFabric, .gpus_per_node = std::min(gpus, 8)};
  const auto work = [&](Engine& engine, const Progress&) -> std::string {
    return size_service(demand, gpu, gpus, {engine, 0}, model.hardware) ? "yes" : "";
  };
  return !simulator.run_one({{{replica_network(node, model.hardware)}}, work}).empty();
}

}  // namespace

const CandidateResult* owner_of_services(const Comparison& comparison) {
  const Verdict verdict = judge(comparison);
  for (const VerdictOption& option : verdict.options) {
    if (!option.is_feasible) break;
    if (option.candidate) return &*std::ranges::find(comparison.candidates, *option.candidate, &CandidateResult::name);
    if (comparison.baseline) return &*comparison.baseline;
  }
  return nullptr;
}

std::vector<std::size_t> services_for_api(const Comparison& comparison) {
  std::vector<std::size_t> possible;
  for (std::size_t index = 0; index < comparison.service_choices.size(); ++index) {
    const bool is_on_estate =
        comparison.baseline && (comparison.baseline->error || comparison.baseline->services.at(index).gpus > 0);
    if (comparison.service_choices[index].api_cost && !is_on_estate) possible.push_back(index);
  }
  std::vector<std::size_t> chosen = possible;
  std::erase_if(chosen, [&](std::size_t index) {
    return comparison.service_choices[index].api_cost > comparison.service_choices[index].rent_cost;
  });
  if (chosen.empty()) chosen = possible;  // the option is then shown, and loses
  return chosen;
}

CostSwings api_swings(const UncertaintySpec& spreads, const Comparison& comparison, const RentResult& rent) {
  CostSwings swings = rent.swings;
  for (const std::size_t index : services_for_api(comparison)) {
    // The price of tokens is as uncertain as that of the instances that it replaces.
    const Money tokens = comparison.service_choices[index].api_cost.value_or(Money{});
    swings.cloud_prices += spreads.cloud_prices * (tokens - rent.services[index].cost).amount();
    add_serving_swings(rent.services[index], swings, -1);
  }
  return swings;
}

std::vector<ServiceChoice> choose_for_services(const CostModel& model, const std::vector<Service>& services,
                                               const Comparison& comparison, Simulator& simulator) {
  std::vector<ServiceChoice> choices;
  if (!comparison.rent) return choices;
  const CandidateResult* owner = owner_of_services(comparison);
  const bool has_jobs = comparison.workload.jobs > 0;
  for (std::size_t index = 0; index < services.size(); ++index) {
    const ServiceResult& rented = comparison.rent->services.at(index);
    // Without jobs, the one service bears the whole cost of each option, so that its figures are those of the verdict.
    const bool is_alone = !has_jobs && services.size() == 1 && !comparison.baseline;
    ServiceChoice& choice = choices.emplace_back(ServiceChoice{
        .name = rented.name,
        .tokens_per_month =
            rented.mean_load * (rented.input_tokens_per_s + rented.output_tokens_per_s) * kYear.value() / 12,
        .rent_cost = is_alone ? comparison.rent->cost : rented.cost});
    const ServiceResult* owned = owner != nullptr && index < owner->services.size() && owner->services[index].gpus > 0
                                     ? &owner->services[index]
                                     : nullptr;
    if (owned != nullptr) {
      choice.owner = owner->name;
      choice.own_cost = is_alone ? owner->tco : owned->cost;
    }
    if (!find_api(model, services[index].spec, rented, choice)) continue;
    CashFlow flow(model.horizon);
    pay_for_tokens(choice, rented, model.horizon, flow);
    const Money api_cost = total(flow.items());
    choice.api_cost = api_cost;
    const auto break_even_on = [&](const ServiceResult& served, Money cost) -> std::optional<double> {
      const double factor = cost.amount() / std::max(api_cost.amount(), 0.01);
      const int gpus = served.gpus + static_cast<int>(served.stranded_gpus + 1e-9);
      if (!serves(services[index].demand, factor, served.gpu, gpus, model, simulator)) return std::nullopt;
      return factor * choice.tokens_per_month;
    };
    choice.rent_break_even_tokens_per_month = break_even_on(rented, choice.rent_cost);
    if (owned != nullptr)
      choice.own_break_even_tokens_per_month = break_even_on(*owned, choice.own_cost.value_or(Money{}));
  }
  return choices;
}

std::optional<VerdictOption> api_option(const CostModel& model, const Comparison& comparison) {
  if (!comparison.rent) return std::nullopt;
  const RentResult& rent = *comparison.rent;
  const std::vector<std::size_t> chosen = services_for_api(comparison);
  if (chosen.empty()) return std::nullopt;

  CashFlow tokens(model.horizon);
  std::vector<std::string> providers;
  for (const std::size_t index : chosen) {
    const ServiceChoice& choice = comparison.service_choices[index];
    pay_for_tokens(choice, rent.services[index], model.horizon, tokens);
    if (!choice.api_provider.empty() && std::ranges::count(providers, choice.api_provider) == 0)
      providers.push_back(choice.api_provider);
  }
  VerdictOption option{.action = Advice::kApi, .wait_cost = rent.wait_cost, .is_feasible = rent.is_feasible};
  if (!providers.empty()) option.provider = listed(providers, "and");
  std::optional<std::vector<CostItem>> cheapest;
  for (const CloudStudy& study : model.clouds) {
    if ((comparison.baseline || comparison.has_jobs()) && study.market.provider != rent.provider) continue;
    CloudStudy cloud = study;
    CashFlow spared(model.horizon);
    for (const std::size_t index : chosen) {
      for (int year = 1; year <= model.horizon.count(); ++year)
        spared.pay(CostKind::kServices, year,
                   -std::exchange(cloud.services[index].by_year[static_cast<std::size_t>(year - 1)], 0));
      cloud.services[index].result.gpus = 0;
    }
    std::vector<CostItem> items = comparison.baseline ? rent.items : price_rent(model, cloud).items;
    if (comparison.baseline) std::ranges::move(spared.items(), std::back_inserter(items));
    std::ranges::move(tokens.items(), std::back_inserter(items));
    if (!cheapest || total(items) < total(*cheapest)) cheapest = std::move(items);
  }
  const std::vector<CostItem> items = cheapest.value_or(std::vector<CostItem>{});
  option.cost = total(items);
  option.npv = net_present_value(yearly_totals(items), model.horizon);
  option.swings = api_swings(model.plan.uncertainty, comparison, rent);
  return option;
}

}  // namespace rackcast
