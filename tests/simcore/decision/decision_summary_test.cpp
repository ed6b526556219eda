#include "simcore/reports/decision/decision_summary.hpp"

#include "simcore/planning/comparison/ranking.hpp"
#include "simcore/reports/decision/cumulative_cost.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

CostItem flow_of(CostKind kind, const std::vector<double>& amounts) {
  CostItem item{.name = cost_name(kind), .kind = kind};
  for (const double amount : amounts) item.amount += item.by_year.emplace_back(amount);
  return item;
}

/// Four years in which owning costs 500k at once and 100k a year, and returns 50k at the end.
Comparison owning_against_rent_of(double per_year) {
  CandidateResult own;
  own.name = "Own";
  own.cost_items = {flow_of(CostKind::kServers, {500e3, 0, 0, 0, 0}),
                    flow_of(CostKind::kEnergy, {0, 100e3, 100e3, 100e3, 100e3}),
                    flow_of(CostKind::kResidualValue, {0, 0, 0, 0, -50e3})};
  own.tco = own.npv = total(own.cost_items);
  own.purchase_cost = Money(500e3);
  own.fleet = {{.gpu = "L40S", .nodes = 1, .gpus = 4, .buy_year = 1}};
  own.max_it_kw = 30;
  own.swings = {.hardware_prices = 3e3, .tariff = 4e3};
  RentResult rent{.provider = "Nebius",
                  .items{flow_of(CostKind::kOnDemand, {0, per_year, per_year, per_year, per_year})}};
  rent.cost = rent.npv = total(rent.items);
  Comparison comparison{.currency = "EUR", .years = 4, .candidates{own}, .room_limit_kw = 40, .rent = rent};
  rank_candidates(comparison);
  return comparison;
}

}  // namespace

TEST_CASE("a short amount keeps three digits across each change of unit") {
  CHECK(short_amount(1.5) == "1.50");
  CHECK(short_amount(999) == "999");
  CHECK(short_amount(999.6) == "1.00k");
  CHECK(short_amount(9'996) == "10.0k");
  CHECK(short_amount(658'071) == "658k");
  CHECK(short_amount(999'600) == "1.00M");
  CHECK(short_amount(-2'068'886) == "-2.07M");
  CHECK(short_amount(3.2e11) == "320B");
}

TEST_CASE("the payback lies where the two cumulative costs cross") {
  // Owning saves 200k a year, so it recovers 500k in 2.5 years, when both have cost 750k.
  const Comparison comparison = owning_against_rent_of(300e3);
  const std::vector<OptionSummary> options = summarise_options(comparison);
  const Payback payback = must(find_payback(options.front(), options, comparison));
  CHECK(payback.month == 30);
  CHECK(payback.point.amount == Approx(750e3));
  const std::vector<CostPoint> curve = cumulative_cost(options.front(), comparison);
  CHECK(curve.front().amount == 500e3);
  CHECK(curve.back().amount == 850e3);
  CHECK(curve.back().years == 4);

  const std::vector<KeyFigure> figures = key_figures(comparison, options, options.front());
  CHECK(figures.at(0).note == "likely about 845k to 855k");
  CHECK(figures.at(1).value == "EUR 350k");
  CHECK(figures.at(3).share_of_limit == 0.75);
  CHECK(short_verdict(comparison).headline == R"(Buy "Own")");
}

TEST_CASE("slow serving widens a cost range upwards only, and no range reaches zero") {
  Comparison comparison = owning_against_rent_of(300e3);
  comparison.candidates.front().swings = {.serving_speed = 850e3};
  const auto range = [&] {
    const std::vector<OptionSummary> options = summarise_options(comparison);
    return key_figures(comparison, options, options.front()).front().note;
  };
  CHECK(range() == "likely about 850k to 1.70M");
  comparison.candidates.front().swings = {.growth = 850e3};
  CHECK(range() == "likely about 425k to 1.70M");
}

TEST_CASE("no payback is marked on lines that do not cross") {
  const auto note_at = [](double rent) {
    const Comparison comparison = owning_against_rent_of(rent);
    const std::vector<OptionSummary> options = summarise_options(comparison);
    for (const OptionSummary& option : options) CHECK_FALSE(find_payback(option, options, comparison));
    return key_figures(comparison, options, options.front()).at(1).note;
  };
  CHECK(note_at(150e3) == "buying does not pay back");
  CHECK(note_at(220e3) == "buying pays back on resale");  // 880k lies between 900k and 850k
}

TEST_CASE("a close call marks both sides, and a failed candidate is still listed") {
  Comparison comparison = owning_against_rent_of(212'600);  // 400 more than owning
  CandidateResult& failed = comparison.candidates.emplace_back();
  failed.name = "Broken";
  failed.error = "out of memory";
  const std::vector<OptionSummary> options = summarise_options(comparison);
  REQUIRE(options.size() == 3);
  CHECK((options[0].is_winner && options[1].is_winner));
  CHECK(options[2].obstacle == "simulation failed");
  CHECK(short_verdict(comparison).headline == R"(Too close: buy "Own", or rent from Nebius)");
}

}  // namespace rackcast::test
