#include "simcore/planning/studies/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/evaluation.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/synthesis/random.hpp"
#include "workloads/synthesis/resample.hpp"

namespace rackcast {
namespace {

constexpr double kP90 = 1.2815515655446004;  // of the standard normal

/// Multiplies a catalogue value, which is a number or a range such as "100..150".
std::string scaled(const std::string& value, double factor) {
  const auto times = [factor](const std::string& number) {
    return fmt::format("{:.4f}", to_number(number).value_or(0) * factor);
  };
  const std::size_t dots = value.find("..");
  return dots == std::string::npos ? times(value) : times(value.substr(0, dots)) + ".." + times(value.substr(dots + 2));
}

Comparison compare_scenario(const Plan& plan, const Trace& trace, const Catalog& base, Simulator& simulator,
                            bool costs_only, const GrownTraces* grown) {
  Evaluation evaluation(plan, trace, base, simulator, grown);
  evaluation.treat_as_scenario();
  return evaluation.compare(costs_only);
}

}  // namespace

ScenarioModel::ScenarioModel(const Plan& plan, const Trace& trace, const Catalog& base)
    : plan_(plan),
      trace_(trace),
      base_(base),
      grown_(trace, plan.workload.growth, Horizon{plan.years.value_or(kDefaultYears)}.count(), plan.workload.seed) {
  const auto catalog = catalog_of(plan, base);
  tariff_ = resolve_site(plan.site, plan.currency.value_or(kDefaultCurrency), *catalog).electricity_per_kwh.value();
  const std::vector<std::string> hardware{"gpu", "server", "part", "tier"};
  for (const CatalogEntry& entry : catalog_values(catalog->entries)) {
    if (!entry.currency.empty() && !entry.provenance.is_users() && std::ranges::count(hardware, entry.kind) > 0)
      prices_.push_back(entry);
  }
  for (const JobClass& job_class : JobClasses::with(plan.workload.classes).records) {
    auto& specs = plan_.workload.classes;
    auto spec = std::ranges::find(specs, job_class.id, &ClassSpec::id);
    (spec == specs.end() ? specs.emplace_back(ClassSpec{job_class.id}) : *spec).values["speed_up_power"] =
        job_class.speed_up_power;
  }
}

double spread_in(const UncertaintySpec& spec, Input input) {
  return std::array{spec.speed_ups, spec.hardware_prices, spec.cloud_prices, spec.growth, spec.tariff}.at(
      static_cast<std::size_t>(input));
}

double ScenarioModel::value_of(const Shift& shift) const {
  if (shift.input == Input::kGrowth)
    return std::clamp(plan_.workload.growth + shift.spreads * plan_.uncertainty.growth, -0.5, 2.0);
  return std::pow(1 + spread_of(shift.input), shift.spreads);
}

void ScenarioModel::apply_shift(Plan& plan, Input input, const std::function<double()>& spreads) const {
  if (spread_of(input) == 0) return;
  const auto next = [&] { return value_of({input, spreads()}); };
  switch (input) {
    case Input::kSpeedUps:
      for (ClassSpec& spec : plan.workload.classes) spec.values["speed_up_power"] *= next();
      break;
    case Input::kHardwarePrices:
      for (CatalogEntry price : prices_) {
        price.value = scaled(price.value, next());
        put_entry(plan.catalog, price);
      }
      break;
    case Input::kCloudPrices: plan.cloud.price_factor *= next(); break;
    case Input::kGrowth: plan.workload.growth = next(); break;
    case Input::kTariff: plan.site.electricity_per_kwh = tariff_ * next(); break;
  }
}

Comparison ScenarioModel::evaluate_shift(const Shift& shift, Simulator& simulator) const {
  Plan plan = plan_;
  apply_shift(plan, shift.input, [&] { return shift.spreads; });
  return compare_scenario(plan, trace_, base_, simulator, true, &grown_);
}

Comparison ScenarioModel::evaluate_sample(int sample, Simulator& simulator) const {
  const std::uint64_t seed =
      static_cast<std::uint64_t>(plan_.uncertainty.seed) << 32U | static_cast<std::uint64_t>(sample);
  Plan plan = plan_;
  for (const Input input : kInputs) {
    // Antithetic sampling: each odd sample mirrors the one before, which centres even a few samples on the plan.
    Random random(seed & ~std::uint64_t{1}, 1 + static_cast<std::uint64_t>(input));
    const double common = random.normal();
    apply_shift(plan, input, [&] {
      const double own = random.normal();
      return (input == Input::kHardwarePrices ? (common + own) / std::numbers::sqrt2 : own) /
             (sample % 2 == 0 ? kP90 : -kP90);
    });
  }
  const Trace trace = redrawn(trace_, seed);
  simulator.cache.reset();  // no sample is ever repeated, so caching would only fill the disk
  // The worst year's wait needs the plan's own scheduler in every year.
  return compare_scenario(plan, trace, base_, simulator, false, nullptr);
}

}  // namespace rackcast
