#include "simcore/planning/studies/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/study.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "workloads/synthesis/random.hpp"
#include "workloads/synthesis/resample.hpp"

namespace rackcast {
namespace {

constexpr double kP90 = 1.2815515655446004;  // of the standard normal

/// A number, or a range as in "100..150".
std::string scaled(const std::string& value, double factor) {
  const auto times = [factor](const std::string& number) {
    return fmt::format("{:.4f}", to_number(number).value_or(0) * factor);
  };
  const std::size_t dots = value.find("..");
  return dots == std::string::npos ? times(value) : times(value.substr(0, dots)) + ".." + times(value.substr(dots + 2));
}

}  // namespace

Scenarios::Scenarios(const Plan& plan, const Trace& trace, const Catalog& base)
    : plan_(plan), trace_(trace), base_(base) {
  plan_.cloud.also.clear();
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

std::string Scenarios::name_of(Input input) {
  return std::array{"Speed-ups", "Hardware prices", "Cloud prices", "Growth", "Electricity prices"}.at(
      static_cast<std::size_t>(input));
}

double Scenarios::factor(const Shift& shift) const { return std::pow(1 + spread_of(shift.input), shift.spreads); }

double Scenarios::growth(double spreads) const {
  return std::clamp(plan_.workload.growth + spreads * plan_.uncertainty.growth, -0.5, 2.0);
}

std::string Scenarios::describe(const Shift& shift) const {
  if (shift.input == Input::kGrowth)
    return fmt::format("{:.0f}% a year", std::round(100 * growth(shift.spreads)) + 0.0);
  if (shift.input == Input::kSpeedUps) return fmt::format("{:.2f} times in place of 2", std::pow(2, factor(shift)));
  return percent(std::abs(factor(shift) - 1)) + (shift.spreads > 0 ? " higher" : " lower");
}

void Scenarios::move(Plan& plan, Input input, const std::function<double()>& spreads) const {
  if (spread_of(input) == 0) return;
  const auto next = [&] { return factor({input, spreads()}); };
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
    case Input::kCloudPrices: plan.cloud.discount = 1 - (1 - plan.cloud.discount.value_or(0)) * next(); break;
    case Input::kGrowth: plan.workload.growth = growth(spreads()); break;
    case Input::kTariff: plan.site.electricity_per_kwh = tariff_ * next(); break;
  }
}

Comparison Scenarios::shifted(const Shift& shift, Simulator& simulator) const {
  Plan plan = plan_;
  move(plan, shift.input, [&] { return shift.spreads; });
  return Study(plan, trace_, base_, simulator).compare(true);
}

Comparison Scenarios::drawn(int draw, Simulator& simulator) const {
  const std::uint64_t seed =
      static_cast<std::uint64_t>(plan_.uncertainty.seed) << 32U | static_cast<std::uint64_t>(draw);
  Plan plan = plan_;
  for (const Input input : kInputs) {
    // The inputs of each odd draw mirror those of the one before, which centres a few draws on the plan.
    Random random(seed & ~std::uint64_t{1}, 1 + static_cast<std::uint64_t>(input));
    const double common = random.normal();
    move(plan, input, [&] {
      const double own = random.normal();
      return (input == Input::kHardwarePrices ? (common + own) / std::numbers::sqrt2 : own) /
             (draw % 2 == 0 ? kP90 : -kP90);
    });
  }
  Trace trace = trace_;
  redraw(trace, seed);
  simulator.cache.reset();  // no draw comes twice
  return Study(plan, trace, base_, simulator).compare(true);
}

}  // namespace rackcast
