#include "hardware_db/support/files.hpp"
#include "simcore/calibration/calibrate.hpp"
#include "simcore/compat/estimate.hpp"
#include "simcore/performance/collectives.hpp"
#include "simcore/reports/calibration_report.hpp"
#include "tests/app/fake_gpus.hpp"
#include "tests/simcore/plans.hpp"

namespace rackcast::test {
namespace {

std::optional<double> value_of(const Profile& profile, const std::string& field) {
  const auto found = std::ranges::find(profile.values, field, &MeasuredValue::field);
  return found == profile.values.end() ? std::nullopt : std::optional(found->fitted.value);
}

Profile profile_of(FakeGpus& gpus, const CalibrationOptions& options = {}) {
  return calibrate({gpus.readings()}, options, catalog());
}

/// Of an H100 at 60% of its arithmetic and memory rates.
std::filesystem::path slow_profile(const Folder& folder) {
  FakeGpus gpus(1);
  gpus.speeds[0] = 0.6;
  gpus.gbs["memory"] *= 0.6;
  return folder.write("slow.json", to_json_text(profile_of(gpus)));
}

}  // namespace

TEST_CASE("a probe of known GPUs calibrates to their rates and power") {
  FakeGpus gpus(8);
  gpus.speeds[3] = 0.5;  // one slow GPU is an outlier, not the model
  const Profile profile = profile_of(gpus);
  CHECK(profile.gpu == "H100-SXM");
  CHECK(profile.flags.empty());
  CHECK(must(value_of(profile, "matmul_tflops")) == Approx(780).epsilon(0.002));
  CHECK(must(value_of(profile, "memory_gbs")) == Approx(3000).epsilon(0.002));
  CHECK(must(value_of(profile, "fp64_tflops")) == Approx(32).epsilon(0.002));
  CHECK(value_of(profile, "idle_w") == 70);
  CHECK(value_of(profile, "loaded_w") == 690);
}

TEST_CASE("with a profile, the model gives the measured all-reduce back") {
  const int count = GENERATE(2, 8);
  FakeGpus gpus(count);
  const Folder folder;
  const Catalog measured = with_profiles(catalog(), {folder.write("p.json", to_json_text(profile_of(gpus)))}).catalog;
  FormulaFlows flows(
      open_network(measured.gpus.at("H100-SXM"), count, {&measured.fabrics.at("ib-ndr-400")}, 1, measured.constants));
  const Collectives collectives(flows, 0);
  CHECK(collectives.all_reduce({1, count}, Bytes(26e9)).value() == Approx(0.1).epsilon(0.005));
  CHECK(collectives.all_reduce({1, count}, Bytes(8)).value() == Approx(FakeGpus::kLatency).epsilon(0.02));
}

TEST_CASE("a rate above the peak, another model and a busy GPU are flagged, and not used") {
  FakeGpus fast(1);
  fast.tflops["bf16"] = fast.tflops["fp16"] = 1200;
  CHECK_THAT(joined(profile_of(fast).flags), Contains("above the peak of H100-SXM, 989 TFLOPS"));
  CHECK_FALSE(value_of(profile_of(fast), "matmul_tflops"));
  CHECK(value_of(profile_of(fast), "memory_gbs"));

  FakeGpus gpus(1);
  const Profile other = profile_of(gpus, {"B200"});
  CHECK_THAT(joined(other.flags), Contains("is another model than B200"));
  CHECK(other.values.empty());

  gpus.infos[0].busy = "40% in use";
  const Profile busy =
      calibrate({parse_readings(probe::to_json(gpus.probe({.use_busy = true})), "node.json")}, {}, catalog());
  CHECK_THAT(joined(busy.flags), Contains("it was busy"));
  CHECK(busy.values.empty());
}

TEST_CASE("a GPU that overheats is predicted at the rate that it holds") {
  FakeGpus gpus(1);
  gpus.loaded[0].throttling = {"heat"};
  Readings readings = gpus.readings();
  for (Reading& reading : readings.readings) reading.seconds *= reading.test == "sustained-matmul" ? 2 : 1;
  const Profile profile = calibrate({readings}, {}, catalog());
  CHECK(must(value_of(profile, "matmul_tflops")) == Approx(390).epsilon(0.01));
  CHECK_THAT(joined(profile.flags), Contains("held back by heat"));
}

TEST_CASE("drivers' names find their models") {
  const auto [name, gib, id] = GENERATE(table<std::string, double, std::string>(
      {{"NVIDIA H100 80GB HBM3", 79.6, "H100-SXM"},
       {"NVIDIA H100 PCIe", 79.6, "H100-PCIe"},
       {"NVIDIA H100 NVL", 93.6, "H100-NVL"},
       {"NVIDIA H200", 140.4, "H200-SXM"},
       {"NVIDIA H200 NVL", 140.4, "H200-NVL"},
       {"NVIDIA A100 80GB PCIe", 80, "A100-PCIe-80"},
       {"NVIDIA A100-SXM4-40GB", 40, "A100-SXM-40"},
       {"Tesla V100-SXM2-32GB", 32, "V100-SXM2-32"},
       {"Tesla T4", 15, "T4"},
       {"NVIDIA GH200 480GB", 95.6, "GH200-96"},
       {"NVIDIA GeForce RTX 4090", 24, "RTX-4090"},
       {"NVIDIA L40S", 45, "L40S"},
       {"NVIDIA RTX PRO 6000 Blackwell Server Edition", 95.6, "RTX-PRO-6000-Server"},
       {"NVIDIA L40", 45, ""},
       {"NVIDIA A10G", 22.5, ""},
       {"Tesla V100-SXM2-16GB", 16, ""},
       {"NVIDIA H100 80GB HBM3 MIG 1g.10gb", 9.8, ""},
       {"NVIDIA GeForce RTX 4090 Laptop GPU", 16, ""}}));
  const Gpu* found = identify_gpu({0, name, gib}, catalog());
  CHECK((found == nullptr ? "" : found->id) == id);
}

TEST_CASE("a slower profile lengthens waits, and the result shows before and after") {
  const Folder folder;
  const Trace trace = steady(300, 8, 1, 1.1);
  Plan plan = plan_for("llm-training", {cluster("measured", 1), cluster("other", 1, "H200-SXM")});
  const Comparison plain = compared(plan, trace);
  CHECK(must(plain.candidates[0].wait_s).mean == 0);
  CHECK_FALSE(plain.calibration);

  plan.profiles = {slow_profile(folder)};
  const Comparison slow = compared(plan, trace);
  CHECK(must(slow.candidates[0].wait_s).mean > 3600);
  CHECK(slow.candidates[1].busy_gpu_hours == plain.candidates[1].busy_gpu_hours);
  CHECK(slow.candidates[0].rent_for_trace == plain.candidates[0].rent_for_trace);  // the cloud's GPUs were not measured
  const CalibrationEffect effect = must(slow.calibration);
  CHECK(effect.before.at(0).tco == plain.candidates[0].tco);
  CHECK(effect.values.at(0).before == 794.5);
  CHECK(std::ranges::count(slow.assumptions, Provenance{"node.json", "2026-12-25", "measured"},
                           &Assumption::provenance) == 6);
  CHECK(before_and_after_tables(slow).back().rows.at(0).at(1) == "0 s");
  CHECK_THAT(joined(slow.warnings), Contains("recorded_on.profile"));

  plan.workload.recorded_on.profiles = plan.profiles;  // the same hardware gives the recorded times back
  CHECK(compared(plan, trace).candidates[0].busy_gpu_hours == Approx(300 * 8));
}

TEST_CASE("measured power moves a node's draw by the difference") {
  const Folder folder;
  FakeGpus gpus(1);
  const Catalog measured = with_profiles(catalog(), {folder.write("p.json", to_json_text(profile_of(gpus)))}).catalog;
  const Cluster node = resolve_cluster({{{"H100-SXM", 8, 1}}}, measured);
  const double idle = 10'200 * 0.18 - 8 * (0.18 * 700 - 70);
  CHECK(idle_power(node, measured.rules).value() == Approx(idle));
  CHECK(8 * power_per_busy_gpu(node.groups[0], measured.rules).value() == Approx(10'200 * 0.76 - 8 * 10 - idle));
}

TEST_CASE("an estimate follows a profile, and says what it would be without") {
  const Folder folder;
  ForkingSimulator simulator;
  const auto estimate = [&](const char* gpu, const std::vector<std::filesystem::path>& profiles) {
    return calibrated_training(Fields({{"model", "llama-3-8b"}, {"gpu", gpu}, {"gpus", "8"}}), catalog(), profiles,
                               simulator);
  };
  const TrainingEstimate slow = estimate("H100-SXM", {slow_profile(folder)});
  CHECK(slow.tokens_per_s / estimate("H100-SXM", {}).tokens_per_s == Approx(0.62).margin(0.04));
  CHECK_THAT(joined(slow.summary), Contains("With the catalogue alone"));
  CHECK_THAT(joined(estimate("B200", {slow_profile(folder)}).notes),
             Contains("measures H100-SXM, which this case does not use"));
}

TEST_CASE("a real H100's file shows its known rates, and its profile beats the catalogue on work that was not fitted") {
  const Profile profile = calibrate(load_readings({sample("probe-1-h100.json")}), {}, catalog());
  CHECK(profile.flags.empty());
  CHECK(must(value_of(profile, "matmul_tflops")) == Approx(794.5).epsilon(0.05));  // as Bekman's ml-engineering has it
  CHECK(must(value_of(profile, "memory_gbs")) == Approx(3000).epsilon(0.05));
  REQUIRE(profile.held_out.size() == 5);
  double with_profile = 0;
  double without = 0;
  for (const HeldOut& test : profile.held_out) {
    with_profile += std::abs(test.profile_s / test.measured_s - 1);
    without += std::abs(test.catalog_s / test.measured_s - 1);
  }
  CHECK(with_profile < without);
}

TEST_CASE("a saved profile of each version opens whole, and saves back the same") {
  CHECK(to_json_text(load_profile(sample("profile-1.json"))) == read_file(sample("profile-1.json")));
  CHECK(with_profiles(catalog(), {sample("profile-1.json")}).changes.size() >= 5);
}

TEST_CASE("a profile replaces only a profile, and a damaged one is refused at its place") {
  const Folder folder;
  const Profile profile = load_profile(slow_profile(folder));
  CHECK_THROWS_WITH(save_profile(profile, folder.write("plan.json", "{}")), Contains("would be lost"));
  CHECK_NOTHROW(save_profile(profile, folder.path() / "slow.json"));
  const auto with_value = [&](const std::string& entry) {
    return with_profiles(
        catalog(),
        {folder.write("p.json", R"({"format": "rackcast-profile/1", "values": [{"kind": "gpu", )" + entry + "}]}")});
  };
  CHECK_THROWS_WITH(with_value(R"("id": "H100", "field": "idle_w", "value": 70)"),
                    Contains("p.json: values[0]: unknown GPU"));
  CHECK_THROWS_WITH(with_value(R"("id": "T4", "field": "idle", "value": 70)"), Contains("idle_w"));
  CHECK_THROWS_WITH(with_value(R"("id": "T4", "field": "memory_gbs", "value": 3e11)"), Contains("Check its unit"));
  CHECK_THROWS_WITH(load_profile(folder.write("p.json", R"({"format": "rackcast-profile/2"})")), Contains("newer"));
  CHECK_THROWS_WITH(load_profile(folder.write("p.json", probe::to_json({}))), Contains("rackcast calibrate"));
}

}  // namespace rackcast::test
