#include "simcore/planning/comparison/starter.hpp"

#include "hardware_db/support/files.hpp"
#include "simcore/compat/compare.hpp"
#include "simcore/engine/forking_simulator.hpp"
#include "simcore/planning/cache/cache_folder.hpp"
#include "simcore/reports/explain.hpp"
#include "simcore/reports/money_report.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

Comparison compared_with_cache(const Plan& plan, const std::optional<std::filesystem::path>& cache = {}) {
  ForkingSimulator simulator;
  simulator.cache = cache;
  return compare(plan, load_workload(plan.workload), Catalog::built_in(), simulator);
}

Plan busy_plan() {
  Plan plan{.workload{.generate = WorkloadProfile{.groups{{"lab", "llm-finetune", 1, 5, 4}}}}};
  plan.workload.generate->days = 30;
  plan.workload.generate->gpu_hours_per_month = 9000;
  plan.candidates = {{"one", {{{"H100-SXM", 8, 1}}}}};
  return plan;
}

}  // namespace

TEST_CASE("a first plan's candidates run all of its work, for every kind of work") {
  const std::string job_class = GENERATE(from_range(JobClasses::built_in().ids()));
  const auto [hours, largest] = GENERATE(std::pair{300.0, 1}, std::pair{20'000.0, 16});
  const Plan plan =
      first_plan({.job_class = job_class, .gpu_hours_per_month = hours, .largest_job = largest}, Catalog::built_in());
  CHECK(parse_plan(to_json_text(plan, {}), "plan", {}, Catalog::built_in()) == plan);
  for (const CandidateResult& candidate : compared_with_cache(plan).candidates) {
    INFO(job_class << ", " << candidate.name);
    CHECK(disqualification(candidate).empty());
  }
}

TEST_CASE("a variation changes one thing, and drops what was stated for the old one") {
  Candidate original{"base", {{{"H100-SXM", 8, 4}}, "ib-ndr-400", 8}};
  original.cluster.nodes.front().price = 1000;
  const Catalog& catalog = Catalog::built_in();
  CHECK(varied(original, "nodes", "6", catalog).cluster.nodes.front().price == 1000);
  CHECK(varied(original, "gpu", "B200", catalog).cluster.nodes == std::vector<NodeGroupSpec>{{"B200", 8, 4}});
  CHECK_FALSE(varied(original, "fabric", "roce-100", catalog).cluster.nics_per_node);
  CHECK(varied(original, "storage", "nfs-hdd", catalog).name == "base, but nfs-hdd");
  CHECK_THROWS_WITH(varied(original, "nodes", "2.5", catalog), Contains("number of nodes"));
  CHECK_THROWS_WITH(varied(original, "node", "2", catalog), Contains("Did you mean nodes?"));
}

TEST_CASE("a file is known by its content, whatever its name") {
  const Folder folder;
  CHECK(kind_of_file(folder.write("a.txt", R"({"format": "rackcast-plan/1"})")) == FileKind::kPlan);
  CHECK(kind_of_file(folder.write("b.json", R"({"meta": {}, "jobs": []})")) == FileKind::kTrace);
  CHECK(kind_of_file(folder.write("c.json", "submit,runtime\n0,1\n")) == FileKind::kTrace);
  CHECK(kind_of_file(sample("probe-1-h100.json")) == FileKind::kMeasurements);
  CHECK(kind_of_file(sample("profile-1.json")) == FileKind::kProfile);
}

TEST_CASE("locating one moved file finds those beside it") {
  const Folder folder;
  Plan plan{.workload{.traces{"gone/jan.txt", "gone/feb.txt", "gone/mar.txt"}}};
  const auto february = folder.write("feb.txt", "");
  relocate(plan, "gone/jan.txt", folder.write("january.txt", ""));
  CHECK(plan.workload.traces[1] == february);
  CHECK(missing_files(plan) == std::vector<std::filesystem::path>{"gone/mar.txt"});
}

TEST_CASE("a kept replay gives the same bytes, and a price asks for a new one only under a cap on bursting") {
  const Folder cache;
  Plan plan = busy_plan();
  const bool capped = GENERATE(false, true);
  plan.cloud.provider = "AWS";
  plan.candidates.front().burst = {.monthly_cap = capped ? std::optional(500.0) : std::nullopt};
  const std::string fresh = to_json_text(compared_with_cache(plan));
  CHECK(to_json_text(compared_with_cache(plan, cache.path())) == fresh);
  CHECK(to_json_text(compared_with_cache(plan, cache.path())) == fresh);
  for (const auto& file : std::filesystem::directory_iterator(cache.path())) {
    if (file.path().extension() == ".replay") write_file(file.path(), read_file(file.path()).replace(50, 4, "oops"));
  }
  CHECK(to_json_text(compared_with_cache(plan, cache.path())) == fresh);

  plan.cloud.discount = 0.5;
  plan.candidates.front().cluster.nodes.front().price = 1;
  CHECK(to_json_text(compared_with_cache(plan, cache.path())) == to_json_text(compared_with_cache(plan)));
  CHECK(CacheFolder(cache.path()).usage().entries == (capped ? 2U : 1U));
}

TEST_CASE("every row of a comparison's tables can be explained, down to sourced inputs") {
  const Comparison comparison = compared_with_cache(busy_plan());
  for (const TextTable& table :
       {comparison_table(comparison), cost_table(comparison), own_or_rent_table(comparison), facility_table(comparison),
        gpu_time_table(comparison), wait_by_size_table(comparison)}) {
    INFO(table.title);
    REQUIRE(table.figures.size() == table.rows.size());
    for (const std::string& figure : table.figures) {
      if (!figure.empty()) CHECK_FALSE(explain(comparison, 0, figure).inputs.rows.empty());
    }
  }
  CHECK(explain(comparison, 0, "purchase").inputs.rows.front().front() ==
        comparison.candidates[0].bill_of_materials[0].item);
}

TEST_CASE("the first candidates all have the same storage, however many nodes they take") {
  const Plan plan = first_plan({.job_class = "vision-training", .gpu_hours_per_month = 13'000, .largest_job = 8},
                               Catalog::built_in());
  REQUIRE(plan.candidates.at(0).cluster.nodes[0].count != plan.candidates.at(1).cluster.nodes[0].count);
  for (const Candidate& candidate : plan.candidates)
    CHECK(candidate.cluster.storage.at(0).tb == 2 * 25);  // 17.8 busy GPUs are 70% of 25
}

}  // namespace rackcast::test
