#include "simcore/reports/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/evaluate_plan.hpp"
#include "simcore/planning/comparison/fleet_years.hpp"
#include "simcore/planning/comparison/verdict/api_option.hpp"
#include "simcore/planning/plan/price_import/own_figure.hpp"
#include "simcore/reports/table_parts.hpp"

namespace rackcast {
namespace {

/// Counts the inputs by the grade of their source. Estimates come first, because those are the ones to check.
std::string summarise_sources(const std::vector<Assumption>& inputs) {
  static const std::vector<std::pair<std::vector<std::string>, const char*>> groups{
      {{"estimate"}, "estimated"},
      {{"measured"}, "measured on your hardware"},
      {{"plan"}, "quoted or given by you"},
      {{"fitted"}, "fitted to published runs"},
      {{"A", "B"}, "from datasheets and price lists"},
      {{"C"}, "from third-party sources"}};
  if (inputs.empty()) return "The figure depends only on what the plan states.";
  std::vector<std::string> parts;
  for (const auto& [grades, words] : groups) {
    std::ptrdiff_t count = 0;
    for (const Assumption& input : inputs) count += std::ranges::count(grades, input.provenance.grade);
    if (count > 0) parts.push_back(fmt::format("{} {}", count, words));
  }
  return fmt::format("Besides the hardware and the jobs in the plan, the figure depends on {}: {}.",
                     counted(inputs.size(), "input"), listed(parts, "and"));
}

/// Returns the method with that key, or the method of the figure with that key. Returns null if there is neither.
const FigureMethod* find_method(const std::string& key) {
  const auto method = std::ranges::find(figure_methods(), key, &FigureMethod::key);
  if (method != figure_methods().end()) return *method;
  const ResultFigure* figure = find_figure(key);
  return figure == nullptr ? nullptr : figure->method;
}

/// Lists the inputs of a figure. Given the plan, it puts the plan's own figures in the place of the comparison's.
class InputList {
 public:
  InputList(const Comparison& comparison, const CandidateResult& result, const Plan* plan, const Catalog* catalog)
      : comparison_(comparison), result_(result), plan_(plan), catalog_(catalog) {}

  std::vector<Assumption> of(const FigureMethod& method) && {
    if (method.uses_bill) {
      for (const auto* bill : {&result_.bill_of_materials, &result_.later_purchases}) {
        for (const BillLine& line : *bill) add_purchase(line);
      }
    }
    std::vector<std::string> topics = method.topics;
    const bool also_rents = std::ranges::count(topics, "api") > 0 && add_tokens() < cost_with_api() - Money(1);
    if (also_rents) topics.emplace_back("cloud");
    if (method.uses_instances || also_rents) {
      for (const InstanceUse& use : comparison_.rented_instances()) add_instance(use);
    }
    const auto matters = [&](const std::string& topic) { return std::ranges::count(topics, topic) > 0; };
    for (const auto* list : {&result_.assumptions, &comparison_.assumptions}) {
      for (const Assumption& input : *list) {
        if (matters(input.topic)) add_assumption(input);
      }
    }
    for (const std::string& key : plan_figure_keys()) {
      const FigureTerms terms = terms_of_figure(key).value_or(FigureTerms{});
      if (matters(terms.topic) && own(key) && std::ranges::count(inputs_, key, &Assumption::path) == 0)
        add_assumption({.name = terms.name, .path = key});
    }
    return std::move(inputs_);
  }

 private:
  [[nodiscard]] std::optional<Fact> own(const std::string& key) const {
    return plan_ != nullptr ? own_figure(*plan_, key, result_.name, *catalog_) : std::nullopt;
  }

  [[nodiscard]] Money cost_with_api() const {
    const auto option = std::ranges::find(comparison_.verdict.options, Advice::kApi, &VerdictOption::action);
    return option == comparison_.verdict.options.end() ? Money{} : option->cost;
  }

  /// Adds the prices and the load of each service that the API option pays for by the token. Returns what those cost.
  Money add_tokens() {
    Money cost;
    for (const std::size_t index : services_for_api(comparison_)) {
      const ServiceChoice& choice = comparison_.service_choices[index];
      add_token_price(index, "input", choice.input_per_million);
      add_token_price(index, "output", choice.output_per_million);
      if (comparison_.rent) add_load(index, comparison_.rent->services.at(index));
      cost += choice.api_cost.value_or(Money{});
    }
    for (const Assumption& input : comparison_.assumptions) {
      if (input.path == "finance.inflation") add_assumption(input);
    }
    return cost;
  }

  /// Returns the key of a service's price for "input" or "output" tokens. It is empty if the plan is not known.
  [[nodiscard]] std::string token_price_key(std::size_t service, const char* side) const {
    if (plan_ == nullptr || service >= plan_->services.size()) return {};
    const ServiceSpec& spec = plan_->services[service];
    if (spec.api) return fmt::format("services[{}].api.{}_per_million", service, side);
    for (const ApiOffer& api : catalog_->apis) {
      if (api.model == spec.model && api.provider == comparison_.service_choices[service].api_provider)
        return fmt::format("api:{}:{}_per_million", api.id, side);
    }
    return {};
  }

  void add_token_price(std::size_t service, const char* side, double price) {
    const ServiceChoice& choice = comparison_.service_choices[service];
    const std::string key = token_price_key(service, side);
    const Fact paid = own(key).value_or(Fact{price, price, choice.api_provenance});
    inputs_.push_back({fmt::format("{}: {} tokens{}", choice.name, side,
                                   choice.api_provider.empty() ? "" : " at " + choice.api_provider),
                       fmt::format("{} {} per million", comparison_.currency, grouped(paid.value(), 3)),
                       paid.provenance,
                       {},
                       key});
  }

  void add_load(std::size_t service, const ServiceResult& load) {
    inputs_.push_back({load.name + ": peak load",
                       fmt::format("{} input and {} output tokens per second", grouped(load.input_tokens_per_s),
                                   grouped(load.output_tokens_per_s)),
                       Provenance::from_plan(),
                       {},
                       fmt::format("services[{}].users", service)});
    add_assumption({load.name + ": mean load",
                    fmt::format("{:.5g}% of the peak load", 100 * load.mean_load),
                    load.mean_load == ServiceSpec{}.mean_load ? Provenance::rule() : Provenance::from_plan(),
                    {},
                    fmt::format("services[{}].mean_load", service)});
  }

  void add_purchase(BillLine line) {
    if (const auto price = own(line.price_key); price && plan_ != nullptr) {
      line.amount = Money(price->value() * line.quantity * plan_->finance.hardware_price_factor);
      line.provenance = price->provenance;
    }
    std::string value = comparison_.currency + ' ' + grouped(line.amount.amount());
    if (line.quantity != 1) value += fmt::format(" for {:.6g}", line.quantity);
    if (const double each = line.amount.amount() / line.quantity; line.quantity != 1 && each > 0)
      value += ", at " + grouped(each, each < 100 ? 2 : 0);
    inputs_.push_back({table_parts::dated_item(line), value, line.provenance, {}, line.price_key});
  }

  void add_instance(InstanceUse use) {
    const auto& rent = comparison_.rent;
    const std::string& provider = rent ? rent->provider : comparison_.cloud_provider;
    const std::optional<std::string>& region = rent ? rent->region : comparison_.cloud_region;
    std::string key = use.gpu.empty()
                          ? fmt::format("provider:{}:core_hour", provider)
                          : fmt::format("offer:{}/{}{}", provider, use.instance, region ? '/' + *region : "");
    if (!use.gpu.empty() && comparison_.bill && comparison_.bill->provider == provider) key.clear();  // as billed
    if (const auto price = own(key); price && plan_ != nullptr) {
      use.per_hour = price->value() * plan_->cloud.price_factor;
      use.provenance = price->provenance;
    }
    inputs_.push_back({use.instance,
                       fmt::format("{} {} per hour", comparison_.currency, grouped(use.per_hour, 2)),
                       use.provenance,
                       {},
                       key});
  }

  void add_assumption(Assumption input) {
    if (const auto figure = own(input.path)) {
      const FigureTerms terms = terms_of_figure(input.path).value_or(FigureTerms{});
      const double number = figure->value() * (terms.is_share ? 100 : 1);
      input.value = trimmed(fmt::format("{}{}{} {}", terms.is_money ? comparison_.currency + ' ' : "",
                                        number >= 1000 ? grouped(number) : fmt::format("{:.5g}", number),
                                        terms.is_share ? "%" : "", terms.unit));
      input.provenance = figure->provenance;
    }
    inputs_.push_back(std::move(input));
  }

  const Comparison& comparison_;
  const CandidateResult& result_;
  const Plan* plan_;
  const Catalog* catalog_;
  std::vector<Assumption> inputs_;
};

Explanation explanation_of(const Comparison& comparison, std::size_t candidate, const std::string& figure,
                           const Plan* plan, const Catalog* catalog) {
  const FigureMethod* method = find_method(figure);
  if (method == nullptr) throw InputError(unknown("figure", figure, figure_keys()));
  const CandidateResult& result = comparison.candidates.at(candidate);
  const std::vector<Assumption> inputs = InputList(comparison, result, plan, catalog).of(*method);
  Explanation explanation{method->description,
                          summarise_sources(inputs),
                          {result.name, table_parts::with_source_columns({"Input", "Value"}), "l"}};
  if (const ResultFigure* defined = find_figure(figure); defined != nullptr)
    explanation.method = fmt::format("{}{} {}", plan != nullptr ? "" : std::string(defined->key) + ": ", defined->help,
                                     method->description);
  for (const Assumption& input : inputs) {
    table_parts::add_sourced(explanation.inputs, {input.name, input.value}, input.provenance);
    explanation.keys.push_back(input.path);
  }
  return explanation;
}

/// Lists the GPUs of a fleet with the years of later orders, and without those of an existing estate.
std::string describe_gpus(const Fleet& fleet, bool has_estate, const Catalog& catalog) {
  std::string text;
  for (const FleetEntry& entry : fleet_entries(fleet, fleet.periods().back().end, catalog)) {
    if (entry.gpus == 0 || (has_estate && entry.owned)) continue;
    text += fmt::format("{}{} {}", text.empty() ? "" : " + ", entry.gpus, entry.gpu);
    if (entry.buy_year > 1) text += fmt::format(" in year {}", entry.buy_year);
  }
  return text.empty() ? "none" : text;
}

std::vector<std::string> describe_design(const Plan& plan, const Candidate& candidate, const Catalog& catalog) {
  const Purchase purchase = evaluate_purchase(plan, candidate, catalog);
  const Cluster& cluster = purchase.cluster;
  const std::size_t violations = count_violations(purchase.findings);
  std::vector<std::string> fabrics;
  const bool adds_gpus = std::ranges::any_of(cluster.groups, [](const NodeGroup& group) { return !group.spec.owned; });
  for (std::size_t index = 0; index < cluster.fabrics.size(); ++index) {
    const ComputeFabric& fabric = cluster.fabrics[index];
    const auto is_added_to_it = [&](const NodeGroup& group) { return !group.spec.owned && group.fabric == index; };
    if (plan.existing && adds_gpus && std::ranges::none_of(cluster.groups, is_added_to_it)) continue;
    if (fabric.size.switches() > 0 && std::ranges::count(fabrics, fabric.fabric->name) == 0)
      fabrics.push_back(fabric.fabric->name);
  }
  return {describe_gpus(*purchase.fleet, plan.existing.has_value(), catalog),
          fabrics.empty() ? "none" : listed(fabrics, "and"),
          fmt::format("{} / {}", cluster.nodes() + cluster.cpu_nodes(), count_racks(purchase.racks)),
          grouped(purchase.nameplate / kKilowatt, 1),
          table_parts::money(total(purchase.bill)),
          violations == 0 ? "none" : std::to_string(violations),
          purchase.later.empty() ? kNoFigure : table_parts::money(total(purchase.later))};
}

}  // namespace

std::vector<std::string> figure_keys() {
  std::vector<std::string> keys(figure_methods().size());
  std::ranges::transform(figure_methods(), keys.begin(), &FigureMethod::key);
  return keys;
}

bool is_explainable(const std::string& figure) { return find_method(figure) != nullptr; }

Explanation explain(const Comparison& comparison, std::size_t candidate, const std::string& figure) {
  return explanation_of(comparison, candidate, figure, nullptr, nullptr);
}

Explanation explain_with_plan(const Comparison& comparison, std::size_t candidate, const std::string& figure,
                              const Plan& plan, const Catalog& catalog) {
  return explanation_of(comparison, candidate, figure, &plan, &catalog);
}

TextTable inputs_with_keys(const Explanation& explanation) {
  TextTable table = explanation.inputs;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    const std::string& key = explanation.keys.at(row);
    if (terms_of_figure(key)) table.rows[row].front() += " (" + key + ')';
  }
  return table;
}

TextTable design_table(const Plan& plan, const Catalog& catalog) {
  TextTable table{"Candidates",
                  {""},
                  "lr",
                  {{plan.existing ? "GPUs added" : "GPUs"},
                   {"Fabric"},
                   {plan.existing ? "Nodes / racks, with the estate" : "Nodes / racks"},
                   {"Highest nameplate power (kW)"},
                   {"Capital cost in year 1 (" + plan.currency.value_or(kDefaultCurrency) + ")"},
                   {"Budget or room limits exceeded"},
                   {"Later purchases, at today's prices"}},
                  plan.candidates.size()};
  for (const Candidate& candidate : plan.candidates) {
    table.header.push_back(candidate.name);
    std::vector<std::string> cells(table.rows.size(), "-");
    try {
      cells = describe_design(plan, candidate, catalog);
    } catch (const InputError&) {
      cells.front() = "cannot be built";
    }
    for (std::size_t row = 0; row < cells.size(); ++row) table.rows[row].push_back(cells[row]);
  }
  if (std::ranges::count(table.rows.back(), kNoFigure) == std::ssize(plan.candidates)) {
    table.rows.pop_back();
  } else {
    std::swap(table.rows.back(), table.rows[table.rows.size() - 2]);  // so that the two costs stand together
  }
  return table;
}

}  // namespace rackcast
