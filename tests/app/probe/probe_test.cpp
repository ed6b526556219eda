
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "app/probe/host.hpp"
#include "app/probe/suite.hpp"
#include "simcore/calibration/calibrate.hpp"
#include "tests/app/fake_gpus.hpp"
#include "tests/support/helpers.hpp"

namespace rackcast::test {
namespace {

using Status = probe::Measurement::Status;

/// Each run takes the next of these times for one repeat, round and round.
class Scripted : public probe::Work {
 public:
  explicit Scripted(std::vector<double> seconds) : seconds_(std::move(seconds)) {}

  [[nodiscard]] std::vector<probe::Effort> efforts() const override { return {}; }
  double run(int repeats) override {
    last_repeats = repeats;
    const double taken = repeats * seconds_[runs++ % seconds_.size()];
    worked += taken;
    return taken;
  }
  void verify() override {}
  void rest(double seconds) override { rested += seconds; }

  std::size_t runs = 0;
  int last_repeats = 0;
  double worked = 0, rested = 0;

 private:
  std::vector<double> seconds_;
};

std::vector<probe::Measurement> all_of(const probe::Report& report, const std::string& test,
                                       const std::string& variant) {
  std::vector<probe::Measurement> found = report.measurements;
  std::erase_if(found, [&](const auto& m) { return m.task.test != test || m.task.variant != variant; });
  return found;
}

pid_t start_probe(std::vector<std::string> words) {
  words.insert(words.begin(), PROBE_PROGRAM);
  std::vector<char*> argv(words.size() + 1);
  std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
  std::string no_gpu = "CUDA_VISIBLE_DEVICES=";
  std::array<char*, 2> environment{no_gpu.data(), nullptr};
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, argv[0], nullptr, nullptr, argv.data(), environment.data()) == 0);
  return child;
}

int status_of(pid_t child) {
  int status = 0;
  waitpid(child, &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

}  // namespace

TEST_CASE("a timing is the median, with the scaled median deviation as its spread") {
  const probe::Timing timing = probe::summarise({9, 10, 11, 12, 500}, 0.01);
  CHECK(timing.median_s == 11);
  CHECK(timing.spread == Approx(1.4826 / 11));
  CHECK_FALSE(timing.settled);
}

TEST_CASE("a slow first run is warm-up, and quiet work stops at the fewest samples") {
  std::vector<double> times(100, 1e-5);
  times[0] = 3;
  Scripted work(times);
  const probe::Timing timing = probe::time_work(work, {.sample_s = 0.002, .least_samples = 7, .rest_ratio = 3});
  CHECK(timing.median_s == Approx(1e-5));
  CHECK(timing.samples == 7);
  CHECK(timing.settled);
  CHECK(work.last_repeats == Approx(200).margin(1));
  CHECK(work.rested == Approx(3 * (work.worked - 3)));
}

TEST_CASE("noisy work is repeated to the noise target, or else to the budget and marked") {
  Scripted work({0.0098, 0.01, 0.0102});
  // A spread of 2.97% gives a median good to 0.5% from (1.2533 x 2.97 / 0.5)^2 = 56 samples.
  const probe::Timing patient = probe::time_work(work, {.budget_s = 10, .noise_target = 0.005});
  CHECK(patient.settled);
  CHECK(patient.samples == 56);
  const probe::Timing hurried = probe::time_work(work, {.budget_s = 0.195, .noise_target = 0.005});
  CHECK_FALSE(hurried.settled);
  CHECK(hurried.samples == 20);
}

TEST_CASE("a test that cannot run or goes wrong has a reason and no figure") {
  FakeGpus gpus(1);
  gpus.lacks = "fp8";
  gpus.miscalculates = "tf32";
  const probe::Report report = gpus.probe();
  REQUIRE(all_of(report, "matmul", "fp8").size() == 1);
  CHECK(all_of(report, "matmul", "fp8")[0].status == Status::kSkipped);
  CHECK(all_of(report, "matmul", "tf32").at(0).status == Status::kFailed);
  CHECK(all_of(report, "all-reduce", "").at(0).reason == "it needs two free GPUs");
  const std::string json = probe::to_json(report);
  CHECK_THAT(
      json,
      Contains(
          R"({"test": "matmul", "variant": "fp8", "gpu": 0, "size": 256, "status": "skipped", "reason": "it has none"})"));
  CHECK_THAT(probe::to_text(report), Contains("FAILED: wrong"));
}

TEST_CASE("a busy GPU is left alone unless it is asked for") {
  FakeGpus gpus(2);
  gpus.infos[0].busy = "97% in use";
  const probe::Report report = gpus.probe();
  CHECK(std::ranges::none_of(report.measurements, [](const auto& m) { return m.ok() && m.task.gpu == 0; }));
  CHECK(all_of(report, "matmul", "fp32").at(0).task.gpu == 1);
  CHECK_THAT(all_of(report, "all", "").at(0).reason, Contains("97% in use"));
  CHECK(all_of(gpus.probe({.use_busy = true}), "matmul", "fp32").at(0).task.gpu == 0);
}

TEST_CASE("eight GPUs are each measured, with every pair") {
  FakeGpus gpus(8);
  std::vector<double> shares;
  const probe::Report report =
      gpus.probe({.progress = [&](double share, const std::string&) { shares.push_back(share); }});
  CHECK(all_of(report, "sustained-matmul", "bf16").size() == 8);
  CHECK(std::ranges::count(all_of(report, "peer", ""), 256 * probe::kMiB, [](const auto& m) { return m.task.size; }) ==
        56);
  CHECK(all_of(report, "all-reduce", "").at(0).task.peers.size() == 7);
  CHECK(must(must(report.gpus[7].loaded).power_w) == 690);
  CHECK(std::ranges::is_sorted(shares));
}

TEST_CASE("a sweep stops before sizes that would take too long") {
  FakeGpus gpus(1);
  gpus.speeds[0] = 0.005;
  const auto sweep = all_of(gpus.probe(), "matmul", "fp64");
  CHECK_THAT(sweep.back().reason, Contains("too long"));
  CHECK(sweep.at(sweep.size() - 2).timing.median_s < 0.15);
}

TEST_CASE("any bytes in a name still give a file that Rackcast reads") {
  probe::Report report = FakeGpus(1).probe();
  report.host.name = "a\"b\\c\n\xff\xed\xa0\x80 é";
  CHECK_THAT(probe::to_json(report), Contains(R"("a\"b\\c????? é")"));
  CHECK(parse_readings(probe::to_json(report), "node.json").gpus.size() == 1);
}

TEST_CASE("the host's tests verify, and the storage test has no file in its folder even while it runs") {
  const Folder folder;
  probe::Host host(folder.path());
  const probe::Pace brief{1e-6, 1e-6, 1e-6};
  for (const char* format : {"fp64", "fp32"}) {
    CHECK_THROWS(host.prepare({"host-matmul", format})->verify());  // before it has run
    CHECK(probe::measure(host, {"host-matmul", format}, brief).ok());
  }
  const probe::Measurement write = probe::measure(host, {"storage", "write", 32 * probe::kMiB}, brief);
  CHECK(write.status != Status::kFailed);  // a folder in memory is skipped
  CHECK(std::filesystem::is_empty(folder.path()));
  CHECK(probe::measure(host, {"storage", "read"}, brief).status == write.status);
}

TEST_CASE("with no GPU the program measures the host, and its file calibrates") {
  const Folder folder;
  REQUIRE(status_of(start_probe({"--quick", "--out", folder.path() / "node.json"})) == 0);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
  const Profile profile = calibrate(load_readings({folder.path() / "node.json"}), {}, Catalog::built_in());
  CHECK(profile.values.empty());
  CHECK(profile.curves.at(0).name == "Host matrix products, FP64");
  CHECK_THAT(joined(profile.notes), Contains("skipped launch, memory"));
}

TEST_CASE("the program refuses bad flags at once, and a kill leaves an earlier file whole") {
  const Folder folder;
  const std::string out = folder.write("node.json", "earlier");
  CHECK(status_of(start_probe({})) == 2);
  CHECK(status_of(start_probe({"--out", "--quick"})) == 2);
  CHECK(status_of(start_probe({"--out", out, "--fast"})) == 2);
  CHECK(status_of(start_probe({"--out", folder.path() / "no" / "node.json"})) == 2);
  CHECK(status_of(start_probe({"--out", out, "--folder", out})) == 2);
  const pid_t child = start_probe({"--out", out});
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  kill(child, SIGKILL);
  CHECK(status_of(child) == -1);
  CHECK(std::filesystem::file_size(out) == 7);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

}  // namespace rackcast::test
