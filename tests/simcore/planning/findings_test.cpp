#include <regex>
#include <set>

#include "hardware_db/support/files.hpp"
#include "simcore/compat/study.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

struct FindingExample {
  const char* code;
  decltype(Finding::arguments) arguments;
  const char* words;  ///< that its sentence must contain
};

std::vector<FindingExample> finding_examples() {
  using Words = std::vector<std::string>;
  return {
      {"room-power", {{"needed_w", 30'000.0}, {"limit_w", 20'000.0}}, "30.0 kW is 10.0 kW over"},
      {"rack-count", {{"needed_racks", 5.0}, {"limit_racks", 3.0}}, "5 racks, which is 2 over"},
      {"rack-power", {{"equipment", "switch"}, {"needed_w", 900.0}, {"limit_w", 700.0}}, "switch draws 900 W"},
      {"rack-weight", {{"equipment", "node"}, {"needed_kg", 130.0}, {"limit_kg", 100.0}}, "30 kg over"},
      {"rack-height", {{"equipment", "B200"}, {"needed_units", 10.0}, {"limit_units", 6.0}}, "4 over a rack's 6"},
      {"liquid-cooling", {{"server", "S"}, {"needed_w", 15'000.0}}, "liquid cooling for 15.0 kW"},
      {"too-many-nics", {{"server", "S"}, {"slots", 2.0}, {"nics", 8.0}}, "2 NICs, not 8"},
      {"over-budget",
       {{"currency", "CHF"}, {"due", 900.0}, {"budget", 600.0}, {"tax_rate", 0.1}},
       "with tax is CHF 300 over"},
      {"stale-purchase-prices", {{"share", 0.4}}, "40% of the capital cost"},
      {"service-holds-gpus", {{"service", "chat"}, {"gpus", 2.0}}, "\"chat\" holds 2 GPUs"},
      {"jobs-too-small-for-model", {{"class", "nlp"}, {"share", 0.2}}, "20% of the GPU-hours of the class \"nlp\""},
      {"service-has-no-margin",
       {{"service", "chat"}, {"speed_low", 0.75}, {"gpus", 12.0}},
       "below 75% of the prediction, and it then needs 12 GPUs"},
      {"service-unserved", {{"service", "chat"}}, "serves \"chat\""},
      {"jobs-cannot-run", {{"jobs", 1200.0}, {"reason", "is too large"}}, "1,200 jobs cannot run: each is too large."},
      {"default-class-doubtful",
       {{"current_class", "mcmc"},
        {"default_share", 1.0},
        {"job_class", "llm-training"},
        {"share", 0.9},
        {"account", "lab"},
        {"others", 0.0}},
       "jobs of \"lab\" that take 90% look like llm-training."},
      {"partial-figures", {}, "only the jobs that ran"},
      {"overloaded", {{"offered_load", 1.5}}, "Demand exceeds capacity"},
      {"overloaded-later", {{"year", 3.0}, {"offered_load", 1.5}}, "In year 3,"},
      {"overloaded-until-delivery", {{"year", 2.0}, {"months", 4.0}}, "For 4 months of year 2,"},
      {"target-missed",
       {{"year", 3.0},
        {"wait_s", 21'600.0},
        {"limit_s", 14'400.0},
        {"percentile", 95.0},
        {"max_gpus", 4.0},
        {"accounts", Words{}},
        {"later_years", Words{"4", "5"}}},
       "In year 3, 95% of jobs of up to 4 GPUs start within 6.0 h, which is 2.0 h over the target of 4.0 h."},
      {"past-service-life",
       {{"nodes", "v100"}, {"year", 2.0}, {"age_years", 11.0}, {"life_years", 7.0}},
       "7 years from year 2, and stay until they are 11 years old"},
      {"estate-exceeds-room", {{"needed_kw", 70.0}, {"limit_kw", 60.0}}, "70.0 kW, which is more than the room's 60.0"},
      {"stated-power-too-high", {{"stated_kw", 36000.0}, {"rated_kw", 40.0}}, "take 36,000.0 kW"},
      {"peak-exceeds-room",
       {{"peak_kw", 63.0}, {"limit_kw", 60.0}, {"stated_kw", 36.0}},
       "63.0 kW is above the room's 60.0"},
      {"peak-exceeds-stated-power", {{"peak_kw", 52.0}, {"stated_kw", 36.0}}, "peaks at 52.0 kW"},
      {"recorded-on-other-variant", {{"recorded", "A100-SXM-40"}, {"owned", "A100-SXM-80"}}, "estate has A100-SXM-80"},
      {"never-in-service", {{"what", "8 x B200"}, {"year", 9.0}}, "in year 9 does not enter service"},
      {"storage-retired", {{"year", 4.0}}, "In year 4, the storage retires"},
      {"budget-after-horizon", {{"year", 9.0}}, "budget of year 9"},
      {"target-covers-no-job", {{"target", 2.0}}, "target 2 covers no job"},
      {"unknown-target-account", {{"target", 1.0}, {"account", "lab"}}, "account \"lab\""},
      {"unused-partitions", {{"candidate", "a"}, {"partitions", Words{"gpux"}}}, "partitions gpux"},
      {"storage-loss", {{"share", 0.1}}, "10% of busy GPU time goes to waiting for storage"},
      {"network-loss", {{"share", 0.2}}, "20% of busy GPU time goes to waiting for the network"},
      {"failure-loss", {{"share", 0.3}}, "30% of busy GPU time goes to failures"},
      {"preemption-loss", {{"share", 0.1}}, "10% of busy GPU time goes to work that preempted jobs lose"},
      {"preemption-assumed",
       {{"by", "partition"}, {"names", Words{"a", "b"}}},
       R"(the partitions "a" and "b" preempted)"},
      {"preemption-not-replayed",
       {{"preemptions", 3.0}, {"gpu_hours", 12.0}},
       "3 preemptions, which cost 12.0 GPU-hours"},
      {"outages-outside-trace", {{"outages", 2.0}}, "of the 2 given"},
      {"preemptible-work", {{"by", "qos"}, {"names", Words{"low"}}, {"share", 0.2}}, "20% of the GPU-hours"},
      {"waits-include-predecessors", {{"share", 0.3}}, "30% of the jobs wait for other jobs"},
      {"filler-left-out", {{"gpu_hours", 5000.0}, {"share", 0.2}}, "5,000 GPU-hours a year"},
      {"filler-cannot-yield", {{"by", "qos"}, {"names", Words{"low"}}}, "nothing preempts them"},
      {"storage-too-small",
       {{"datasets_tb", 9.0}, {"checkpoints_tb", 2.0}, {"capacity_tb", 5.0}, {"tier", "NFS"}},
       "(9.0 TB) and checkpoints (2.0 TB) outgrow the 5.0 TB"},
      {"trace-warning", {{"message", "line 5 is cut short"}}, "line 5 is cut short"},
      {"slurm-warning", {{"message", "no such QOS"}}, "no such QOS"},
      {"profile-warning", {{"message", "throttled"}}, "throttled"},
      {"model-warning", {{"service", "chat"}, {"message", "no window"}}, "chat: no window"},
      {"unclassified", {{"message", "as it was"}}, "as it was"},
      {"recorded-gpu-assumed", {{"gpu", "V100"}}, "V100 is assumed"},
      {"gpu-types-matched", {{"types", Words{"t4"}}, {"gpus", Words{"T4"}}}, R"("t4" as T4)"},
      {"gpu-type-ambiguous",
       {{"type", "h200"}, {"gpu", "H200-SXM"}, {"alternatives", Words{"H200-NVL"}}},
       "be H200-NVL"},
      {"gpu-types-unmatched", {{"types", Words{"k80"}}, {"jobs", 3.0}, {"gpus", Words{"T4"}}}, "3 jobs"},
      {"unused-recorded-keys", {{"keys", Words{"v10"}}, {"known", Words{"v100"}}}, R"(The trace has "v100")"},
      {"unknown-job-class",
       {{"jobs", 2.0}, {"examples", Words{"a", "b"}}, {"fallback", "mcmc"}},
       R"("a" and "b"), so mcmc)"},
      {"cpu-only-jobs", {{"jobs", 1.0}}, "1 job without GPUs"},
      {"simultaneous-submits", {}, "submitted at once"},
      {"short-trace", {{"span_s", 45.0}}, "spans only 45 s"},
      {"little-gpu-use-measured", {{"measured", 0.2}, {"borrowed", 0.7}}, "only 20% of the GPU-hours, and another 70%"},
      {"gpu-memory-reserved", {{"share", 0.3}}, "In 30% of the GPU-hours"},
      {"wide-jobs-on-cards",
       {{"share", 0.9}, {"gpus", Words{"L40S"}}, {"keeps_gpu_counts", 1.0}},
       "workload.fewer_gpus"},
      {"jobs-divided-for-memory",
       {{"share", 0.25}, {"memory_gb", 68.0}, {"year", 2.0}, {"measured", 1.0}},
       "From year 2, 25% of the GPU-hours are jobs that were measured to need up to 68 GB"},
      {"hosts-limit-capacity",
       {{"resource", "cores"}, {"share", 0.5}, {"used", 0.8}, {"gpu_load", 0.4}, {"year", 1.0}},
       "demand is 80% of the capacity, although the offered load on the GPUs is 40%"},
      {"memory-exceeds-gpu",
       {{"jobs", 2.0}, {"share", 0.5}, {"gpu", "L4"}, {"measured", 40.0}, {"limit", 24.0}},
       "up to 40 GB, against 24 GB for the L4"},
      {"power-exceeds-gpu",
       {{"jobs", 2.0}, {"share", 0.5}, {"gpu", "L4"}, {"measured", 300.0}, {"limit", 72.0}},
       "up to 300 W, against 72 W for the L4"},
      {"idle-power-taken-as-busy", {{"share", 0.4}, {"mean_w", 65.0}}, "drew only 65 W"},
      {"gpu-use-partly-measured", {{"measured", 0.5}, {"least_utilization", 0.45}}, "the mean utilisation is 45%"},
      {"no-mig", {{"gpus", Words{"L4", "L40S"}}}, "L4 and L40S have no MIG"},
      {"light-partition",
       {{"gpu", "A30"},
        {"gpus", 8.0},
        {"jobs_per_gpu", 4.0},
        {"mig", "1g.6gb"},
        {"memory_gb", 6.0},
        {"max_utilization", 0.25},
        {"share", 0.3},
        {"slowdown", 1.2},
        {"accounts", Words{"bio"}}},
       "8 A30 GPUs, each divided into 4 MIG slices of 1g.6gb"},
      {"anonymised-accounts", {}, "Anonymised names"},
      {"profile-unused-by-candidates", {{"ids", Words{"L4"}}}, "L4, which no candidate has"},
      {"profile-unused-by-trace", {{"ids", Words{"L4"}}}, "L4, which the trace was not recorded on"},
      {"trace-not-calibrated", {{"gpu", "L4"}}, "also recorded on L4"},
      {"hardware-prices-scaled", {{"factor", 0.85}}, "hardware is priced at 85%"},
      {"cloud-prices-scaled", {{"factor", 1.25}}, "instances are priced at 125%"},
      {"kept-prices-differ",
       {{"date", "2025-01-01"}, {"values", 3.0}},
       "2025-01-01, and the catalogue now differs in 3 values"},
      {"stale-prices", {{"items", Words{"staff", "Rack"}}}, "staff and Rack."},
      {"unknown-burst-account", {{"candidate", "a"}, {"account", "lab"}}, "account \"lab\""},
      {"name-contradicts-hardware",
       {{"candidate", "224 x L40S"}, {"gpu", "L40S"}, {"named", 224.0}, {"actual", 56.0}, {"true_name", "56 x L40S"}},
       "has 56 x L40S, although its name says 224"},
      {"fill-after-horizon", {{"candidate", "a"}, {"year", 9.0}}, "in year 9"},
      {"provider-not-priced", {{"provider", "GCP"}, {"message", "none here"}}, "GCP is not priced: none here"},
      {"unused-cloud-gpus", {{"provider", "AWS"}, {"share", 0.5}}, "At AWS, 50%"},
      {"slow-cloud-gpus", {{"provider", "AWS"}, {"share", 0.2}, {"factor", 1.8}}, "1.8 times as long"},
      {"unsuitable-instances", {{"provider", "AWS"}, {"share", 0.2}}, "interconnect that 20% of the work"},
      {"large-storage-rent", {{"data_tb", 4.0}}, "4.0 TB of data"}};
}

std::filesystem::path in_source_tree(const char* path) { return sample("../..") / path; }

/// Finds the codes that the headers of the comparison's models declare.
std::set<std::string> declared_codes() {
  const std::regex declaration("const char\\* k\\w+ = \"([a-z-]+)\";");
  std::set<std::string> codes;
  for (const char* folder :
       {"hardware_db/cluster", "simcore/planning/site", "simcore/planning/simulation", "simcore/planning/comparison",
        "simcore/planning/gpu_use", "simcore/planning/right_sizing"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(in_source_tree(folder))) {
      if (entry.is_directory()) continue;
      std::string text = read_file(entry.path());
      text.resize(std::min(text.size(), text.find("}  // namespace code")));
      text.erase(0, text.find("namespace code {"));
      codes.insert(std::sregex_token_iterator(text.begin(), text.end(), declaration, 1), {});
    }
  }
  codes.insert(code::kUnclassified);
  return codes;
}

std::vector<std::string> codes_and_paths(const std::vector<Finding>& findings) {
  std::vector<std::string> lines(findings.size());
  std::ranges::transform(findings, lines.begin(), [](const Finding& f) { return f.code + " at " + f.path; });
  return lines;
}

/// Returns a plan whose second candidate has many faults.
Plan faulty_plan() {
  Candidate faulty{"faulty",
                   {.nodes = {{.gpu = "H100-PCIe", .gpus_per_node = 2, .gpu_slots = 4, .fill_year = 9}},
                    .nics_per_node = 16,
                    .storage = {{"local-nvme", 0.001}}}};
  faulty.burst = BurstRule{.accounts = {"nobody"}};
  Plan plan = plan_for("vision-training", {cluster("large"), faulty});
  plan.budget = 300'000;
  plan.site.max_it_kw = 20;
  plan.cloud.storage_tb = 1;
  return plan;
}

}  // namespace

TEST_CASE("each finding of the comparison has a sentence, and a line in the manual") {
  const std::string manual = read_file(in_source_tree("docs/results.md"));
  std::set<std::string> described;
  for (const FindingExample& example : finding_examples()) {
    CAPTURE(example.code);
    CHECK_THAT(describe_comparison_finding({.code = example.code, .arguments = example.arguments}),
               Contains(example.words));
    CHECK(manual.find(fmt::format("`{}`", example.code)) != std::string::npos);
    described.insert(example.code);
  }
  CHECK(described == declared_codes());
  CHECK_THROWS_AS(describe_comparison_finding({"no-such-code"}), std::logic_error);
}

TEST_CASE("the model gives codes, plan paths and numbers, and only narrating adds sentences") {
  ForkingSimulator simulator;
  Comparison result = evaluate_plan(faulty_plan(), steady(3, 8, 1, 24), catalog(), simulator);
  const CandidateResult& large = result.candidates.at(0);
  const CandidateResult& faulty = result.candidates.at(1);
  CHECK(codes_and_paths(large.findings) ==
        std::vector<std::string>{"room-power at site.max_it_kw", "over-budget at budget"});
  CHECK(large.findings.at(0).number("limit_w") == 20'000);
  CHECK(large.findings.at(1).number("due") == large.capex.amount());
  CHECK(codes_and_paths(faulty.findings) == std::vector<std::string>{"too-many-nics at candidates[1].nics_per_node",
                                                                     "jobs-cannot-run at candidates[1].nodes",
                                                                     "partial-figures at candidates[1].nodes",
                                                                     "storage-too-small at candidates[1].storage"});
  CHECK_THAT(joined(codes_and_paths(result.findings)),
             Contains("short-trace at workload") && Contains("unknown-burst-account at candidates[1].burst.accounts") &&
                 Contains("fill-after-horizon at candidates[1].nodes[0].fill_year"));
  CHECK_FALSE(is_feasible(large));
  CHECK(disqualification(large) == "breaks 2 limits");
  CHECK_THAT(joined(result.recommendation) + joined(result.warnings) + joined(large.violations) +
                 joined(faulty.warnings) + large.findings.at(0).text,
             Equals(""));

  narrate(result);
  CHECK(large.violations == std::vector{large.findings.at(0).text, large.findings.at(1).text});
  CHECK(disqualification(large) == "breaks 2 limits");
  CHECK_THAT(faulty.warnings.at(1), Contains("3 jobs cannot run"));
  CHECK(result.warnings.size() == result.findings.size());
  CHECK(from_json_text<Comparison>(to_json_text(result)).candidates.at(0).findings == large.findings);
}

TEST_CASE("the recommendation comes in parts, and names the cheaper option at the discount rate") {
  Comparison comparison{.currency = "EUR",
                        .years = 5,
                        .discount_rate = 0.03,
                        .candidates = std::vector<CandidateResult>(1),
                        .cloud_provider = "AWS"};
  CHECK(recommendation_of(comparison).verdict == Advice::kNone);
  CandidateResult& only = comparison.candidates.front();
  only.name = "Rent: nothing";
  only.tco = only.npv = Money(1000);
  only.cloud_cost = Money(1200);
  only.cloud_npv = Money(990);
  rank_candidates(comparison);
  const Recommendation buy = recommendation_of(comparison);
  CHECK(buy.verdict == Advice::kBuy);
  CHECK_THAT(buy.details.at(0), Contains("At a 3% discount rate, renting is cheaper."));
  CHECK_THAT(buy.caveats.back(), Contains("based on estimates"));
  only.cloud_cost = Money(800);
  const Recommendation rent = recommendation_of(comparison);
  CHECK(rent.verdict == Advice::kRent);
  CHECK_THAT(rent.headline, Contains("EUR 800 at AWS") && !Contains("discount"));
}

TEST_CASE("the released functions go by the sentences and names that a caller has set") {
  Comparison comparison = compared(plan_for("mcmc", {cluster("small", 1), cluster("large", 2)}), steady(5, 1, 1, 1));
  REQUIRE(comparison.candidates[0].rank == 1);
  comparison.candidates[0].violations.emplace_back("It is the wrong colour.");
  CostItem& waiting = comparison.candidates[1].cost_items.emplace_back();
  waiting.name = "Cloud until delivery";
  waiting.amount = Money(1e6);
  recommend(comparison);
  CHECK(disqualification(comparison.candidates[0]) == "breaks 1 limit");
  CHECK(comparison.candidates[1].rank == 1);
  CHECK_THAT(joined(comparison.recommendation), Contains("until it is delivered"));
}

TEST_CASE("a Study and describe_demand still give their sentences") {
  const Plan plan = faulty_plan();
  const Trace trace = steady(3, 8, 1, 24);
  CHECK(analyse_demand(trace, plan.workload, catalog()).warnings.empty());
  CHECK_THAT(joined(describe_demand(trace, plan.workload, catalog()).warnings), Contains("90 days"));
  ForkingSimulator simulator;
  Study study(plan, trace, catalog(), simulator);
  CHECK_THAT(joined(study.demand().warnings), Contains("90 days"));
  CandidateForecast forecast{plan.candidates.front()};
  study.simulate({&forecast}, study.years(), {});
  const Comparison result = study.conclude({study.price(forecast)});
  CHECK_THAT(joined(result.candidates.at(0).violations), Contains("over the budget"));
  CHECK_THAT(joined(result.warnings), Contains("90 days"));
  CHECK_THAT(joined(result.recommendation), Contains("none is ranked"));
}

}  // namespace rackcast::test
