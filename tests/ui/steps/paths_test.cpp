// The three main jobs, from an empty window to an answer, by clicks and keys alone.
#include <fmt/core.h>

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QLabel>
#include <QMouseEvent>
#include <QScrollArea>
#include <QScrollBar>
#include <QUndoStack>
#include <random>

#include "hardware_db/support/text.hpp"
#include "simcore/planning/comparison/ranking.hpp"
#include "tests/support/site_archives.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {
namespace {

/// Counts each press of a mouse button. A drop-down list and a file dialog, which the driver works by keys, count two.
class ClickCounter : public QObject {
 public:
  ClickCounter() { qApp->installEventFilter(this); }

  bool eventFilter(QObject* watched, QEvent* event) override {
    if (event->type() == QEvent::MouseButtonPress) {
      // A press that a widget ignores is offered to its parents too.
      const quint64 time = static_cast<QMouseEvent*>(event)->timestamp();
      if (std::exchange(last_press_, time) != time) ++count;
    }
    if (event->type() == QEvent::Show && !event->spontaneous() &&
        (watched->inherits("QFileDialog") || watched->inherits("QComboBoxPrivateContainer")))
      count += 2;
    return false;
  }

  int count = 0;

 private:
  std::optional<quint64> last_press_;
};

struct Path : Session {
  Path() {
    until([this] { return window.isActiveWindow(); }, "the keyboard");
  }

  void overtype(const QString& text) {
    QTest::keySequence(window.focusWidget(), QKeySequence::SelectAll);
    QTest::keyClicks(window.focusWidget(), text);
  }
  void click_and_type(const QString& name, const QString& text) {
    auto& box = await<QDoubleSpinBox>(name);
    const QPoint at = box.mapTo(&window, QPoint(10, box.height() / 2));
    REQUIRE(box.visibleRegion().contains(QPoint(10, box.height() / 2)));
    QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {}, at);
    REQUIRE(window.focusWidget() == &box);
    overtype(text);
  }
  /// Types into a field that follows within a few presses of Tab.
  void tab_and_type(const QString& name, const QString& text) {
    settle();
    for (int presses = 0; presses < 6 && window.focusWidget()->accessibleName() != name; ++presses)
      QTest::keyClick(window.focusWidget(), Qt::Key_Tab);
    REQUIRE(window.focusWidget()->accessibleName() == name);
    overtype(text);
  }
  bool needs_scrolling() {
    QTest::qWait(50);
    return std::ranges::any_of(window.findChildren<QScrollArea*>(), [](const QScrollArea* area) {
      return area->isVisible() && area->verticalScrollBar()->maximum() + area->horizontalScrollBar()->maximum() > 0;
    });
  }
  const Plan& plan() { return window.document().plan(); }

  ClickCounter clicks;
};

struct Partition {
  const char* name;
  const char* resources;
  std::size_t slots;  ///< the jobs that run at once
  std::size_t longest_gap_minutes;
};

/// Two weeks in which each partition serves equal jobs in the order of their arrival, with about 70% of the GPUs in
/// use.
std::string recorded_jobs() {
  const auto time = [](int minute) {
    return fmt::format("2026-03-{:02}T{:02}:{:02}:00", 2 + minute / 1440, minute / 60 % 24, minute % 60);
  };
  std::minstd_rand random;  // NOLINT(bugprone-random-generator-seed): the trace must be the same in every run
  const auto below = [&](std::size_t limit) { return static_cast<int>(random() % limit); };
  std::string text = "JobID|User|Account|Partition|Submit|Start|End|Timelimit|AllocTRES|State\n";
  int id = 0;
  for (const auto& [name, resources, slots, gap] :
       {Partition{"volta", "cpu=16,gres/gpu=2,gres/gpu:v100=2", 8, 130},
        Partition{"ampere", "cpu=32,gres/gpu=4,gres/gpu:a100=4", 6, 170},
        Partition{"ada", "cpu=16,gres/gpu=2,gres/gpu:l40s=2", 8, 130}, Partition{"cpu", "cpu=128", 8, 400}}) {
    std::vector<int> free_at(slots);
    for (int submit = 0; submit < 14 * 1440; submit += below(gap)) {
      int& slot = *std::ranges::min_element(free_at);
      const int start = std::max(submit, slot);
      slot = start + 60 + below(600);
      text += fmt::format("{}|{}{}|{}|{}|{}|{}|{}|12:00:00|{},node=1|COMPLETED\n", id + 1, name, id % 5, name, name,
                          time(submit), time(start), time(slot), resources);
      ++id;
    }
  }
  return text;
}

Members refresh_site() {
  return {{"collection.txt", "format=rackcast-site/1\ntime_zone=Europe/Berlin\n"},
          {"slurm.conf",
           "SelectType=select/cons_tres\n"
           "NodeName=v[1-4] CPUs=40 RealMemory=384000 Gres=gpu:v100:4\n"
           "NodeName=a[1-6] CPUs=64 RealMemory=512000 Gres=gpu:a100:4\n"
           "NodeName=l[1-4] CPUs=64 RealMemory=512000 Gres=gpu:l40s:4\n"
           "NodeName=c[1-8] CPUs=128 RealMemory=512000\n"
           "PartitionName=volta Nodes=v[1-4]\nPartitionName=ampere Nodes=a[1-6]\n"
           "PartitionName=ada Nodes=l[1-4]\nPartitionName=cpu Nodes=c[1-8] Default=YES\n"},
          {"sacct.txt", recorded_jobs()}};
}

const CandidateResult& first_ranked(const Comparison& comparison) {
  const auto best = std::ranges::find(comparison.candidates, 1, &CandidateResult::rank);
  REQUIRE(best != comparison.candidates.end());
  return *best;
}

void check_refresh_limits(const CandidateResult& roadmap) {
  CAPTURE(roadmap.name);
  double spent = 0;
  for (const YearResult& year : roadmap.by_year) {
    spent += year.purchase_cost.amount();
    CHECK(spent <= (year.year < 3 ? 1'200'000 : 1'600'000));
    CHECK(year.it_kw <= 60);
    CHECK(year.targets.at(0).wait_s <= 4 * 3600);
  }
  for (const FleetEntry& entry : roadmap.fleet) {
    if (entry.gpu.starts_with("V100")) CHECK(must(entry.retire_year) <= 2);
  }
}

}  // namespace

TEST_CASE_METHOD(Path, "a refresh goes from a site archive to a roadmap in at most 25 clicks") {
  CHECK_FALSE(needs_scrolling());
  answer_with_file(pack_site(folder, refresh_site()).c_str());
  click("I run a cluster");
  CHECK(clicks.count == 3);
  CHECK(label("GPUs") == "56");
  CHECK(label("CPU-only nodes") == "8");
  CHECK(label("agreement of the waits") == "Close");
  CHECK_FALSE(needs_scrolling());
  click_and_type("Year in which v100 retires", "2");
  click("Continue to Limits");

  CHECK_THAT(label("default_wait"), Contains("Today, 95% of jobs start within"));
  choose("Currency", "EUR");
  click("Give budgets by year");
  click("Add a year's budget");
  click_and_type("Amount of budget 1", "1.2M");
  click_and_type("Year of budget 2", "3");
  click_and_type("Amount of budget 2", "400k");
  click_and_type("Room limit (kW)", "60");
  click_and_type("Room power in use (kW)", "36");
  click("Use our own machine room, not colocation");
  click_and_type("Jobs start within (h)", "4");
  click_and_type("Largest job covered (GPUs)", "4");
  click_and_type("Yearly growth", "25");
  choose("Country", "Germany");
  CHECK_FALSE(needs_scrolling());
  CHECK(plan().candidates.empty());
  click("Suggest options");
  const Comparison comparison = results();
  CHECK_THAT(label("verdict_steps"), Contains("buy") && Contains("V100"));
  CHECK(contains(label("verdict_steps"), "cloud") == (first_ranked(comparison).cloud_spend > Money{}));
  go_to_tab("Roadmap");
  CHECK(clicks.count <= 25);

  CHECK(plan().budgets == std::vector<YearBudget>{{1, 1'200'000}, {3, 400'000}});
  CHECK(plan().targets == std::vector<WaitTarget>{{.wait_hours = 4, .max_gpus = 4}});
  CHECK(plan().workload.growth == 0.25);
  CHECK_FALSE(is_feasible(must(comparison.baseline)));  // demand grows 2.4-fold while 16 GPUs retire
  CHECK(comparison.verdict.candidate == first_ranked(comparison).name);
  for (const CandidateResult& roadmap : comparison.candidates) check_refresh_limits(roadmap);
  CHECK(std::ranges::any_of(plan().candidates, [](const Candidate& roadmap) { return !roadmap.burst; }));
  CHECK(std::ranges::any_of(comparison.candidates, [](const CandidateResult& roadmap) {
    return std::ranges::count_if(roadmap.by_year, [](const YearResult& year) { return year.purchase_cost > Money{}; }) >
           1;
  }));
}

TEST_CASE_METHOD(Path, "a small firm learns whether to buy, and when to add a second GPU, in at most 12 clicks") {
  click("I have no trace");
  CHECK_FALSE(needs_scrolling());
  choose("Kind of work", "MCMC");
  choose("Second kind of work", "LLM fine-tuning");
  tab_and_type("GPU-hours per month", "380");
  choose("Measured on GPU", "H100-PCIe");
  tab_and_type("Memory per GPU (GB)", "70");
  tab_and_type("Yearly growth", "20");
  choose("Country", "Switzerland");
  tab_and_type("Planning period (years)", "4");
  click("Data must stay in this country");
  click("We have a room for the servers");
  tab_and_type("Jobs start within (h)", "8");
  tab_and_type("Share of the jobs (%)", "50");
  click("Buy or rent?");
  const Comparison comparison = results();
  CHECK(clicks.count <= 12);

  CHECK(comparison.currency == "CHF");
  CHECK(plan().cloud.residency == std::vector<std::string>{"CH"});
  CHECK(comparison.verdict.action == Advice::kBuy);
  CHECK_THAT(label("verdict_headline"), Contains("H100"));
  CHECK_THAT(label("verdict_steps"), Contains("second"));
  CHECK(first_ranked(comparison).gpus == 1);  // 380 hours are half a month
  // The load on one such GPU is 52% today, and 75% in year 3, when the example of this firm adds its second.
  const auto staged = std::ranges::find_if(plan().candidates, [](const Candidate& candidate) {
    return candidate.cluster.nodes.at(0).fill_year.has_value();
  });
  REQUIRE(staged != plan().candidates.end());
  CHECK(staged->cluster.nodes ==
        std::vector<NodeGroupSpec>{{.gpu = "H100-PCIe", .gpus_per_node = 1, .gpu_slots = 2, .fill_year = 3}});
  for (const CandidateResult& candidate : comparison.candidates) CHECK(candidate.rank);
}

TEST_CASE_METHOD(Path, "an inference service gets its choice between owning, renting and an API") {
  const bool may_use_api = GENERATE(true, false);
  click("I want to serve a model");
  CHECK_FALSE(needs_scrolling());
  choose("Model", "Llama 3 70B");
  tab_and_type("Users at the peak", "20");
  if (!may_use_api) click("We may not use an API");
  click("Own, rent or API?");
  const Comparison comparison = results();
  CHECK(clicks.count <= 5);

  // Twenty users who ask once a minute cannot keep the GPUs busy that 140 GB of weights need.
  CHECK((comparison.verdict.action == Advice::kApi) == may_use_api);
  CHECK(contains(label("verdict_headline"), "API") == may_use_api);
  const ServiceChoice& choice = comparison.service_choices.at(0);
  CHECK(choice.api_cost.has_value() == may_use_api);
  CHECK(choice.own_cost == first_ranked(comparison).tco);
  CHECK(choice.rent_cost > choice.api_cost.value_or(Money{}));
  const NodeGroupSpec& nodes = plan().candidates.at(0).cluster.nodes.at(0);
  CHECK(nodes.count * nodes.gpus_per_node * catalog().gpus.at(nodes.gpu).vram_gb.value() > 140);
  go_to("Today");
  CHECK(label("users at the peak") == "20");
  CHECK_FALSE(needs_scrolling());
}

TEST_CASE_METHOD(Path, "a service that fits the budget only in FP8 gets its verdict in FP8") {
  click("I want to serve a model");
  tab_and_type("Users at the peak", "300");
  choose("Country", "Switzerland");
  click("We may not use an API");
  click("We have a room for the servers");
  tab_and_type("Budget", "80000");
  click("Own, rent or API?");
  const Comparison comparison = results();
  CHECK(plan().services.at(0).precision == "fp8");
  CHECK(first_ranked(comparison).purchase_cost <= Money(80'000));
  CHECK(std::ranges::any_of(window.findChildren<QLabel*>(), [](const QLabel* shown) {
    return shown->isVisible() && shown->text().contains("set to FP8");
  }));
}

TEST_CASE_METHOD(Path, "a new search replaces the unedited suggestions, as one undo step") {
  click("I have no trace");
  tab_and_type("GPU-hours per month", "400");
  tab_and_type("Yearly growth", "30");
  tab_and_type("Planning period (years)", "2");
  click("Buy or rent?");
  (void)results();
  REQUIRE(plan().candidates.size() > 1);
  window.document().restructure([](Plan& edited) { edited.candidates.back().name = "Mine"; });
  go_to("Limits");
  click_and_type("Jobs start within (h)", "0.5");
  const Plan before = plan();
  click("Suggest options");
  until([&] { return plan() != before; }, "the suggestions");
  CHECK(plan().candidates.front() == before.candidates.back());
  const Comparison comparison = results();
  for (const CandidateResult& candidate : comparison.candidates) CHECK((candidate.rank || candidate.name == "Mine"));
  press(QKeySequence::Undo);
  CHECK(plan() == before);
}

TEST_CASE_METHOD(Path, "nothing is suggested before the limits are in view, and today's wait is their default") {
  // One job in ten waits 2.5 hours.
  std::string jobs = "submit_h,wait,runtime_h,gpus\n";
  for (int job = 0; job < 100; ++job) jobs += fmt::format("{},{},2,1\n", 3 * job, job % 10 == 0 ? 9000 : 0);
  window.open_file(folder.write("jobs.csv", jobs).c_str());
  CHECK(label("95th-percentile wait") == "2.5 h");
  CHECK_FALSE(needs_scrolling());
  choose("GPU that the jobs ran on", "L40S");
  trigger("compare");
  CHECK_THAT(label("default_wait"), Contains("2.5 h") && Contains("3 hours"));
  CHECK(find<QWidget>("Progress of the search") == nullptr);
  click("Suggest options");
  CHECK(results().reference_gpu == "L40S");
  CHECK(plan().targets == std::vector<WaitTarget>{{3}});
}

}  // namespace rackcast::test
