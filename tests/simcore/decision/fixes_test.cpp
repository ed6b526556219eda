#include <algorithm>

#include "simcore/planning/plan/prices.hpp"
#include "simcore/reports/findings/ranked_findings.hpp"
#include "tests/simcore/verdict/priced_plans.hpp"

namespace rackcast::test {
namespace {

std::optional<RankedFinding> ranked_one(const Plan& plan, const Trace& trace, const std::string& code) {
  const std::vector<RankedFinding> findings = ranked_findings(compared(plan, trace), plan, catalog());
  const auto found = std::ranges::find(findings, code, &RankedFinding::code);
  return found == findings.end() ? std::nullopt : std::optional(*found);
}

/// Applies the fix of a finding, and checks that the plan is still valid and that the finding has gone. Without a
/// trace, the jobs are those of the plan. Returns the fixed plan.
Plan fixed(Plan plan, const std::string& code, const std::optional<Trace>& trace = filling_nodes(0.5)) {
  CAPTURE(code);
  const auto jobs = [&] { return trace ? *trace : load_workload(plan.workload); };
  const std::optional<RankedFinding> finding = ranked_one(plan, jobs(), code);
  REQUIRE(finding);
  must(must(finding).fix).apply(plan);
  CHECK_FALSE(ranked_one(plan, jobs(), code));
  Plan whole = plan;
  if (trace) whole.workload.traces = {"jobs.csv"};
  CHECK_NOTHROW(parse_plan(to_json_text(whole, {}), "plan.json", {}, catalog()));
  return plan;
}

Plan with_estate_of_one_node() {
  Plan plan = node_or_instance(100'000, 10);
  plan.existing = plan.candidates.front();
  return plan;
}

}  // namespace

TEST_CASE("a fix raises the budget to what the option needs, in each year") {
  Plan plan = node_or_instance(123'456, 10);
  plan.budget = 50'000;
  CHECK(fixed(plan, "over-budget").budget == 124'000);
  plan.budget.reset();
  plan.budgets = {{1, 100'000}, {4, 1}};
  NodeGroupSpec later = plan.candidates[0].cluster.nodes[0];
  later.buy_year = 3;
  plan.candidates[0].cluster.nodes.push_back(later);
  const std::vector<YearResult> years = only(plan, filling_nodes(0.5)).by_year;
  const std::vector<YearBudget> budgets = fixed(plan, "over-budget").budgets;
  REQUIRE(budgets.size() == 3);
  CHECK(budgets[0].amount == Approx(years[0].purchase_cost.amount()).epsilon(0.01));
  CHECK(budgets[1].year == 3);
  CHECK(budgets[1].amount == Approx(years[2].purchase_cost.amount()).epsilon(0.01));
  CHECK(budgets[2] == YearBudget{4, 1});
}

TEST_CASE("a fix raises each limit of the room to what the option needs") {
  const auto in_room = [](const std::function<void(SiteSpec&)>& limit) {
    Plan plan = node_or_instance(100'000, 10);
    limit(plan.site);
    return plan;
  };
  // A DGX H100 is rated at 10.2 kW, and is 8 U high.
  CHECK(fixed(in_room([](SiteSpec& site) { site.max_it_kw = 5; }), "room-power").site.max_it_kw == 11);
  CHECK(fixed(in_room([](SiteSpec& site) { site.max_rack_kw = 5; }), "rack-power").site.max_rack_kw == 11);
  CHECK(fixed(in_room([](SiteSpec& site) { site.rack_units = 6; }), "rack-height").site.rack_units == 8);
  (void)fixed(in_room([](SiteSpec& site) { site.max_rack_kg = 100; }), "rack-weight");
  Plan plan = plan_for("mcmc", {cluster("large", 12)});
  plan.site.max_racks = 1;
  (void)fixed(plan, "rack-count");
}

TEST_CASE("a fix plans for liquid cooling") {
  Plan plan = node_or_instance(100'000, 10);
  plan.catalog.push_back({"server", "dgx-h100", "liquid_cooled", "true"});
  CHECK(fixed(plan, "liquid-cooling").site.cooling == "liquid");
}

TEST_CASE("a fix gives an overloaded candidate more nodes, or a bursting rule") {
  const Trace two_nodes = steady(1500, 8, 2, 1);
  Plan plan = node_or_instance(100'000, 10);
  CHECK(must(fixed(plan, "hybrid-option", two_nodes).candidates[0].burst).after_wait_hours == 4);
  plan.candidates.push_back(plan.candidates[0]);
  plan.candidates[1].name = "large";
  plan.candidates[1].cluster.nodes[0].count = 3;
  plan.candidates[1].cluster.fabric = "tcp-25";
  CHECK(fixed(plan, "overloaded", two_nodes).candidates[0].cluster.nodes[0].count == 3);
  // The nodes must last until year 5, when there is work for 1.5 x 1.2^4 = 3.1 of them.
  Plan growing = plan;
  growing.workload.growth = 0.2;
  growing.candidates[0].cluster = growing.candidates[1].cluster;
  growing.candidates[0].cluster.nodes[0].count = 2;
  growing.candidates[1].cluster.nodes[0] = {.gpu = "H100-SXM", .count = 5, .server = "dgx-h100", .price = 1000};
  CHECK(fixed(growing, "overloaded-later", steady(1500, 8, 1.5, 1)).candidates[0].cluster.nodes[0].count == 4);
  plan.targets = {{.wait_hours = 2}};
  const Plan bursting = fixed(plan, "overloaded", two_nodes);
  CHECK(must(bursting.candidates[0].burst).after_wait_hours == 1.5);
  CHECK(compared(bursting, two_nodes).candidates[0].rank);
}

TEST_CASE("a fix relaxes a wait target to the wait that the option gives") {
  std::string jobs = "submit_h,runtime_h,gpus\n";
  for (int job = 0; job < 200; ++job) jobs += fmt::format("{},3,8\n", job / 2 * 24);
  Plan plan = node_or_instance(100'000, 10);
  plan.candidates.push_back(plan.candidates[0]);
  plan.candidates[1].name = "large";
  plan.candidates[1].cluster.nodes[0] = {.gpu = "H100-SXM", .count = 2, .server = "dgx-h100", .price = 55'000};
  plan.candidates[1].cluster.fabric = "tcp-25";
  plan.targets = {{.wait_hours = 1}};
  CHECK(fixed(plan, "target-missed", trace_of(jobs)).targets[0].wait_hours == Approx(3).margin(0.11));
}

TEST_CASE("a fix corrects a candidate's storage, NICs, sharing, dates, partitions or name") {
  Plan plan = plan_for("vision-training", {cluster("two", 2)});
  plan.workload.growth = 0.2;
  const auto changed = [&](const std::function<void(Candidate&)>& change) {
    Plan copy = plan;
    change(copy.candidates[0]);
    return copy;
  };
  (void)fixed(changed([](Candidate& c) { c.cluster.storage[0].tb = 0.1; }), "storage-too-small");
  (void)fixed(changed([](Candidate& c) { c.cluster.nics_per_node = 16; }), "too-many-nics");
  (void)fixed(changed([](Candidate& c) { c.name = "224 x H100-SXM"; }), "name-contradicts-hardware");
  (void)fixed(changed([](Candidate& c) {
                c.cluster.nodes = {{.gpu = "L40S", .count = 4}};
                c.gpu_sharing = GpuSharing{.classes = {"vision-training"}};
              }),
              "no-mig");
  (void)fixed(
      changed([](Candidate& c) {
        c.cluster.nodes = {{.gpu = "H100-PCIe", .gpus_per_node = 2, .count = 8, .gpu_slots = 4, .fill_year = 9}};
      }),
      "fill-after-horizon");
  (void)fixed(changed([](Candidate& c) { c.cluster.nodes[0].partitions = {"gpux"}; }), "unused-partitions",
              trace_of("submit_h,runtime_h,gpus,partition\n0,1,1,gpu\n9,1,1,gpu\n"));
}

TEST_CASE("a fix corrects what the plan says about the existing estate") {
  Plan plan = with_estate_of_one_node();
  plan.workload.recorded_on.gpu = "H100-PCIe";
  CHECK(fixed(plan, "recorded-on-other-variant").workload.recorded_on.gpu == "H100-SXM");
  plan = with_estate_of_one_node();
  plan.finance.service_life_years = 6;
  Candidate estate = must(plan.existing);
  estate.cluster.nodes[0].age_years = 4;
  plan.existing = estate;
  CHECK(must(fixed(plan, "past-service-life").existing).cluster.nodes[0].retire_year == 3);
  estate.cluster.held.it_kw = 1;
  plan.existing = estate;
  plan.site.max_it_kw = 60;
  (void)fixed(plan, "peak-exceeds-stated-power");
}

TEST_CASE("a fix marks preemptible work as filler, whose share of the cost was at stake") {
  const Folder folder;
  std::string jobs = "submit_h,runtime_h,gpus,qos\n";
  for (int day = 0; day < 100; ++day) jobs += fmt::format("{},6,8,high\n{},2,8,low\n", 24 * day, 24 * day + 12);
  Plan plan = node_or_instance(1'000'000, 10);
  plan.workload.traces = {folder.write("jobs.csv", jobs)};
  plan.scheduler.config.preemption.by = PreemptBy::kQos;
  plan.scheduler.config.qos = {{.name = "high", .preempts = {"low"}}, {.name = "low"}};
  const Trace trace = load_workload(plan.workload);
  CHECK(must(must(ranked_one(plan, trace, "preemptible-work")).at_stake).amount() == Approx(rent_of(plan, trace) / 4));
  plan = fixed(plan, "preemptible-work", std::nullopt);
  CHECK(plan.workload.filler.qos == std::vector<std::string>{"low"});
  plan.scheduler.config.qos[0].preempts.clear();
  CHECK(fixed(plan, "filler-cannot-yield", std::nullopt).workload.filler.qos.empty());
}

TEST_CASE("a fix leaves out the jobs that use no GPU") {
  const Folder folder;
  Plan plan = node_or_instance(100'000, 10);
  plan.workload.traces = {folder.write("jobs.csv", "submit_h,runtime_h,gpus,cpus\n0,1,1,4\n9,1,0,4\n20,1,1,4\n")};
  CHECK(fixed(plan, "cpu-only-jobs", std::nullopt).workload.gpu_jobs_only);
}

TEST_CASE("a fix restores real prices, and removes settings that have no effect") {
  Plan plan = node_or_instance(100'000, 10);
  plan.finance.hardware_price_factor = plan.cloud.price_factor = 1.5;
  plan.budgets = {{1, 200'000}, {9, 1}};
  plan = fixed(fixed(fixed(plan, "hardware-prices-scaled"), "cloud-prices-scaled"), "budget-after-horizon");
  CHECK(plan.budgets.size() == 1);
  plan.prices = KeptPrices{"2020-01-01", {{"gpu", "L40S", "price", "1", "USD"}}};
  CHECK(price_changes(fixed(plan, "kept-prices-differ"), catalog()).empty());
  plan.prices.reset();
  plan.cloud.also = {"Crusoe"};
  plan.cloud.gpus = {"T4"};
  plan.cloud.region.reset();
  CHECK(fixed(plan, "provider-not-priced", steady(100, 1, 4, 24)).cloud.also.empty());
}

TEST_CASE("a fix settles each caveat about the rent") {
  Plan plan = plan_for("vision-training", {cluster("one", 1)});
  plan.cloud.provider = "RunPod";
  const Trace trace = steady(100, 1, 4, 24);
  CHECK(fixed(plan, "slower-gpus-cheaper", trace).cloud.any_gpu);
  CHECK(fixed(plan, "storage-not-rented", trace).cloud.storage_tb == 100);

  plan = node_or_instance(1'000'000, 10);
  allow_crusoe(plan, 2);
  Trace billed = filling_nodes(0.5);
  billed.bill = {.provider = "Azure", .currency = "USD", .period = kYear, .gpu_hours = 35'040, .gpu_cost = 35'040};
  // Five years cost USD 1 per GPU-hour at Azure, and a quarter of that at Crusoe.
  CHECK(must(must(ranked_one(plan, billed, "cheaper-provider")).at_stake).amount() == Approx(5 * 35'040 * 0.75));
  CHECK(fixed(plan, "cheaper-provider", billed).cloud.also.empty());
}

}  // namespace rackcast::test
