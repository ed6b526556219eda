#include "simcore/planning/plan/prices.hpp"

#include <nlohmann/json.hpp>

#include "hardware_db/support/files.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::string answer(const Plan& plan, const Catalog& base) {
  ForkingSimulator simulator;
  return to_json_text<Comparison>({.candidates = compare(plan, steady(50, 8, 3, 5), base, simulator).candidates});
}

/// As an upgrade might bring: every price doubled, and a cheaper server and instance added.
Catalog upgraded() {
  std::vector<CatalogEntry> changes;
  for (CatalogEntry value : catalog_values({})) {
    if (!value.is_price() && value.id != "support_share") continue;
    value.value = fmt::format("{}", 2 * std::stod(value.value));
    changes.push_back(value);
  }
  changes.insert(changes.end(), {{"server", "newer", kBasedOn, "dgx-h100"},
                                 {"server", "newer", "price", "1000", "USD", {"a shop", "2030-01-01", "A"}},
                                 {"offer", "cheap", kBasedOn, "Azure/ND96isr_H100_v5/eastus"},
                                 {"offer", "cheap", "usd_per_hour", "0.01", "USD", {"a shop", "2030-01-01", "A"}}});
  return Catalog::with(changes);
}

}  // namespace

TEST_CASE("a saved plan gives the same answer after an upgrade, until it is refreshed") {
  Plan plan = plan_for("llm-finetune", {cluster("a"), cluster("b", 3, "L40S", "roce-100")});
  plan.workload.traces = {"/jobs.csv"};
  plan.currency = "CHF";
  const std::string before = answer(plan, catalog());
  keep_prices(plan, catalog(), "2026-12-25");
  CHECK(price_changes(plan, catalog()).empty());

  const Catalog later = upgraded();
  plan = parse_plan(to_json_text(plan, {}), "plan.json", {}, later);
  CHECK(answer(plan, later) == before);
  CHECK(price_changes(plan, later).size() > 20);
  refresh_prices(plan, later, "2030-01-01");
  CHECK(answer(plan, later) != before);
  CHECK(price_changes(plan, later).empty());
}

TEST_CASE("a plan carries the personal hardware that it was made with to other people") {
  const Catalog mine = Catalog::with(load_entries(sample("catalog-1.json")));
  Plan plan = plan_for("llm-training", {cluster("new", 2, "X200")});
  plan.workload.traces = {"/jobs.csv"};
  const std::string before = answer(plan, mine);
  keep_prices(plan, mine, "2026-12-25");
  plan = parse_plan(to_json_text(plan, {}), "plan.json", {}, catalog());
  CHECK(answer(plan, catalog()) == before);
  refresh_prices(plan, catalog(), "2027-01-01");
  CHECK(catalog_of(plan, catalog())->gpus.at("X200").vram_gb.value() == 288);
}

TEST_CASE("a saved personal catalogue of each version opens whole, and saves back the same") {
  const auto file = sample("catalog-1.json");
  CHECK(nlohmann::json::parse(entries_text(load_entries(file))) == nlohmann::json::parse(read_file(file)));
}

TEST_CASE("the user's price for a GPU counts, even where servers are sold complete") {
  Plan plan = plan_for("mcmc", {cluster("a", 1)});
  keep_prices(plan, catalog(), "2026-12-25");
  plan.catalog = {{"gpu", "H100-SXM", "price", "20000", "USD"}};
  const auto own = catalog_of(plan, catalog());
  const auto bill = price_purchase(plan, plan.candidates[0], *own).bill;
  CHECK(std::ranges::find(bill, "H100-SXM GPU", &BillLine::item)->amount == Money(160'000));
}

TEST_CASE("a copied GPU is all estimates, but for what the user gives") {
  const Catalog own = Catalog::with({{"gpu", "X", kBasedOn, "H100-SXM"}, {"gpu", "X", "bf16_tflops", "2000"}});
  const Gpu& gpu = own.gpus.at("X");
  CHECK(gpu.vram_gb.provenance.is_estimate());
  CHECK(gpu.price.provenance.is_estimate());
  CHECK(gpu.tensor_tflops.provenance.is_users());
  CHECK_FALSE(gpu.measured_tensor_tflops);
}

TEST_CASE("an exchange rate can be edited") {
  CHECK(Catalog::with({{"currency", "USD", "per_eur", "1.25"}}).convert({{10, 10, {}}, "USD"}, "EUR").value() ==
        Approx(8));
}

TEST_CASE("a quote is read as spreadsheets save it") {
  const Folder folder;
  const auto file = folder.write(
      "quote.csv",
      GENERATE(as<std::string>(),
               "id,price,currency,as_of\nL40S,\"7,400.50\",EUR,2026-11-30\nnfs-nvme,610,EUR,2026-11-30\n",
               "Quote 12\r\n\r\nID;Qty;Price;As of\r\nL40S;8;7.400,50;30.11.2026\r\nnfs-nvme;200;610;30.11.2026\r\n"));
  const Provenance origin{"quote.csv", "2026-11-30", "plan"};
  CHECK(read_price_list(file, "EUR", catalog()) ==
        std::vector<CatalogEntry>{{"gpu", "L40S", "price", "7400.5", "EUR", origin},
                                  {"tier", "nfs-nvme", "price_per_tb", "610", "EUR", origin}});
}

TEST_CASE("a doubtful quote is refused, with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>(
      {{"id,price\nL40S,7400\n", "a price needs its currency"},
       {"id,price,currency\nL40,7400,EUR\n", "line 2, column id: unknown id \"L40\". Did you mean"},
       {"id,price,currency\nL4,1,EUR\nL40S,ask,EUR\n", "line 3"},
       {"id;price;currency\nL40S;7.400;EUR\n", "may hold decimals or thousands"},
       {"id,field,value\nL40S,vram_gb,0\n", "above 0"}}));
  const Folder folder;
  CHECK_THROWS_WITH(read_price_list(folder.write("quote.csv", text), std::nullopt, catalog()), Contains(message));
}

}  // namespace rackcast::test
