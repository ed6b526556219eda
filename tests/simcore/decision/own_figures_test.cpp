#include "simcore/planning/plan/price_import/own_figure.hpp"

#include "hardware_db/support/files.hpp"
#include "simcore/planning/comparison/purchase.hpp"
#include "simcore/planning/plan/price_import/new_gpu.hpp"
#include "simcore/planning/plan/prices.hpp"
#include "simcore/procurement/bid_candidate.hpp"
#include "simcore/reports/explain.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::vector<BillLine> first_bill(const Plan& plan, std::size_t candidate = 0) {
  return evaluate_purchase(plan, plan.candidates.at(candidate), *catalog_of(plan, catalog())).bill;
}

std::vector<std::string> input_row(const Explanation& explanation, const std::string& key) {
  return explanation.inputs.rows.at(
      static_cast<std::size_t>(std::ranges::find(explanation.keys, key) - explanation.keys.begin()));
}

}  // namespace

TEST_CASE("every line of a bill can be replaced with a quote, and then has that price") {
  Plan plan = plan_for("vision-training", {cluster("a")});
  plan.site.own_room = true;
  ClusterSpec& design = plan.candidates[0].cluster;
  design.nodes = {
      {.gpu = "H100-SXM", .count = 2, .cpus = 200, .memory_gb = 4096}, {"H200-SXM", 4, 1}, {"L4", 2, 1}, {.count = 1}};
  design.storage.push_back({.tier = "nfs-hdd", .tb = 50, .price_per_tb = 90});
  for (const BillLine& line : first_bill(plan)) {
    CAPTURE(line.item, line.price_key);
    Plan quoted = plan;
    use_own_figure(quoted, {line.price_key, "1234"}, catalog());
    const std::vector<BillLine> bill = first_bill(quoted);
    const auto same = std::ranges::find(bill, line.price_key, &BillLine::price_key);
    REQUIRE(same != bill.end());
    CHECK(same->unit_price.amount() == Approx(1234));
    CHECK(same->provenance.is_users());
    CHECK(must(own_figure(quoted, line.price_key, "a", *catalog_of(quoted, catalog()))).value() == Approx(1234));
  }
}

TEST_CASE("a quote for an instance is what is paid, in any region and currency, and with a discount") {
  Plan plan = plan_for("vision-training", {cluster("a")});
  plan.currency = "EUR";
  plan.cloud = {.provider = "AWS", .region = GENERATE(as<std::string>{}, "us-east-1", "eu-central-1"), .discount = 0.2};
  plan.cloud.gpus = {GENERATE(as<std::string>{}, "H100-SXM", "B200")};
  const Trace trace = steady(20, 8, 1, 1);
  const Comparison before = compared(plan, trace);
  const std::string key = explain(before, 0, "renting").keys.front();
  use_own_figure(plan, {key, "11.50"}, catalog());
  const auto own = catalog_of(plan, catalog());
  CHECK(input_row(explain_with_plan(before, 0, "renting", plan, *own), key).at(1) == "EUR 11.50 per hour");
  const InstanceUse rented = compared(plan, trace).rented_instances().at(0);
  CHECK(rented.per_hour == Approx(11.5));
  CHECK(rented.provenance.is_users());
}

TEST_CASE("a default that was replaced stays in the explanation, as the user's") {
  Plan plan = plan_for("vision-training", {cluster("a")});
  const Trace trace = steady(20, 8, 1, 1);
  const Comparison before = from_json_text<Comparison>(to_json_text(compared(plan, trace)));
  CHECK(input_row(explain(before, 0, "owning"), "site.electricity_per_kwh").at(2) != "yours");
  use_own_figure(plan, {"site.electricity_per_kwh", "$0.21/kWh"}, catalog());
  use_own_figure(plan, {"finance.discount_rate", "6%"}, catalog());
  use_own_figure(plan, {"provider:Azure:egress_per_tb", "40"}, catalog());
  CHECK(plan.site.electricity_per_kwh == 0.21);
  CHECK(must(plan.finance.discount_rate) == Approx(0.06));
  for (const Comparison& shown : {before, compared(plan, trace)}) {
    const Explanation explanation = explain_with_plan(shown, 0, "break-even", plan, *catalog_of(plan, catalog()));
    CHECK(input_row(explanation, "site.electricity_per_kwh").at(1) == "USD 0.21 per kWh");
    CHECK(input_row(explanation, "site.electricity_per_kwh").at(2) == "yours");
    CHECK(input_row(explanation, "finance.discount_rate").at(1) == "6%");
    CHECK(input_row(explanation, "provider:Azure:egress_per_tb").at(1) == "USD 40 per TB");
  }
}

TEST_CASE("each of the plan's figures can be replaced, and a bad one changes nothing") {
  const Plan plan = plan_for("vision-training", {cluster("a")});
  for (const std::string& key : plan_figure_keys()) {
    CAPTURE(key);
    Plan changed = plan;
    CHECK_FALSE(own_figure(plan, key, "a", catalog()));
    use_own_figure(changed, {key, key == "site.pue" ? "2" : "12"}, catalog());
    CHECK(own_figure(changed, key, "a", catalog()));
  }
  Plan same = plan;
  CHECK_THROWS_WITH(use_own_figure(same, {"finance.discount_rate", "80"}, catalog()), Contains("0% to 50%"));
  CHECK_THROWS_WITH(use_own_figure(same, {"gpu:L4OS", "10"}, catalog()), Contains("L40S"));
  CHECK_THROWS_WITH(use_own_figure(same, {"nodes:3", "10"}, catalog()), Contains("no such nodes"));
  CHECK_THROWS_AS(use_own_figure(same, {"gpu:L40S", "-5"}, catalog()), InputError);
  CHECK_THROWS_AS(use_own_figure(same, {"site.pue", "cheap"}, catalog()), InputError);
  CHECK(same == plan);
}

TEST_CASE("a new GPU costs and draws what its similar one does, apart from what was changed") {
  for (const Gpu& similar : catalog().gpus.records) {
    CAPTURE(similar.id);
    Plan plan = plan_for("vision-training", {cluster("old", 1, similar.id), cluster("new", 1, "X 1")});
    const double price = catalog().convert(similar.price, "USD").value();
    plan.catalog = new_gpu_entries({.name = "X 1",
                                    .similar = similar.id,
                                    .memory_gb = 500,
                                    .power_w = similar.tdp_w.value() + 100,
                                    .tensor_tflops = 2 * similar.tensor_tflops.value(),
                                    .price = price + 1000,
                                    .currency = "USD"},
                                   catalog());
    use_own_figure(plan, {"gpu:" + similar.id, fmt::format("{:.2f}", price)}, catalog());
    const auto own = catalog_of(plan, catalog());
    CHECK(own->gpus.at("X 1").vram_gb.value() == 500);
    CHECK(own->gpus.at("X 1").fp8_tflops.value() == Approx(2 * similar.fp8_tflops.value()));
    const auto node = [&](std::size_t index) {
      return resolve_cluster(plan.candidates[index].cluster, *own).groups.at(0);
    };
    CHECK((node(1).nameplate - node(0).nameplate).value() == Approx(800));
    const auto servers = [&](std::size_t index) {
      std::vector<BillLine> bill = first_bill(plan, index);
      std::erase_if(bill, [](const BillLine& line) { return line.category != kServersCategory; });
      return total(bill).amount();
    };
    CHECK(servers(1) - servers(0) == Approx(8000).margin(1));
  }
  CHECK_THROWS_WITH(new_gpu_entries({"L4", "L40S"}, catalog()), Contains("already has"));
}

TEST_CASE("a bid becomes a candidate that costs what was quoted, once") {
  Plan plan = example_plan(catalog(), "small-firm");
  const BidCandidate bid =
      add_bid_candidate(plan, sample(GENERATE("response-1.csv", "response-1.xlsx")), {}, catalog());
  REQUIRE(plan.candidates.size() == 4);
  CHECK(bid.tendered != "Two H100 now");
  CHECK(bid.quoted == Money(41'000 + 9000));
  std::map<std::string, double> by_category;
  for (const BillLine& line : first_bill(plan, 3)) by_category[line.category] += line.amount.amount();
  CHECK(by_category[kServersCategory] == Approx(41'000).margin(1));
  CHECK(by_category[kStorageCategory] == Approx(9000).margin(1));
  CHECK_FALSE(add_bid_candidate(plan, plan.tender.quotes.at(0), {}, catalog()).is_new);
  CHECK(plan.candidates.size() == 4);
  CHECK(plan.tender.quotes.size() == 1);
}

TEST_CASE("a bid's network, racks and installation count in its candidate's cost") {
  Plan plan = plan_for("vision-training", {cluster("a")});
  const Folder folder;
  const std::string form =
      "Key,Offered\nbidder,Acme\ncurrency,USD\nprice.network,included\nprice.storage,80000\n"
      "price.racks,20000\nprice.installation,30000\nnodes1.count,5\nnodes1.model,H200 SXM\nprice.servers,";
  CHECK_THROWS_WITH(add_bid_candidate(plan, folder.write("a.csv", form), {}, catalog()),
                    Contains("no price for the servers"));
  (void)add_bid_candidate(plan, folder.write("a.csv", form + "1500000"), {}, catalog());
  CHECK(plan.candidates.at(1).name == "Acme");
  CHECK(plan.candidates.at(1).cluster.nodes.at(0).gpu == "H200-SXM");
  CHECK(total(first_bill(plan, 1)).amount() == Approx(1'630'000).margin(1));
}

}  // namespace rackcast::test
