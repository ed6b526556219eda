#include <fmt/core.h>

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QTableView>

#include "simcore/reports/decision/decision_summary.hpp"
#include "tests/ui/session.hpp"

namespace rackcast::test {
namespace {

/// Four weeks in which a job of four GPUs runs for three hours out of every four.
std::string sacct_export() {
  std::string text = "JobID|User|Account|Submit|Start|End|State|AllocTRES\n";
  for (int job = 0; job < 28 * 6; ++job) {
    const auto at = [&](int hours) {
      return fmt::format("2026-02-{:02}T{:02}:00:00", job / 6 + 1, job % 6 * 4 + hours);
    };
    text += fmt::format("{}|u{}|lab{}|{}|{}|{}|COMPLETED|cpu=16,gres/gpu=4,node=1\n", job + 1, job % 5, job % 2, at(0),
                        at(0), at(3));
  }
  return text;
}

}  // namespace

TEST_CASE_METHOD(Session, "clicks and keys lead from a sacct file to a saved comparison") {
  answer_with_file(folder.write("sacct.txt", sacct_export()).c_str());
  click("I run a cluster");
  go_to("Jobs");
  CHECK(await<QTableView>("Audit").model()->index(2, 1).data() == "168");
  choose("GPU that the jobs ran on", "A100-SXM-40");
  click("Continue to Limits");
  click("Suggest options");
  const Comparison comparison = results();
  CHECK(comparison.reference_gpu == "A100-SXM-40");
  CHECK(comparison.workload.gpu_hours == 168 * 4 * 3);
  CHECK(std::ranges::any_of(window.document().plan().candidates, [](const Candidate& candidate) {
    return candidate.cluster.nodes.at(0).gpu == "A100-SXM-40";
  }));
  for (const CandidateResult& candidate : comparison.candidates) CHECK(candidate.rank);
  CHECK(label("verdict_headline") == short_verdict(comparison).headline);

  answer_with_file(path_of("mine.json"));
  press(QKeySequence::Save);
  CHECK(load_plan(folder.path() / "mine.json", Catalog::built_in()) == window.document().plan());
  go_to("Start");
  click("mine.json");
  CHECK(results().candidates.front().tco == comparison.candidates.front().tco);
}

TEST_CASE_METHOD(Session, "the keyboard alone leads from no trace to buy or rent") {
  const auto [hours, verdict] = GENERATE(std::pair{"40", "Rent "}, std::pair{"40000", "Buy "});
  press(QKeySequence::New);
  const auto tab_to = [&](const QString& name) {
    for (int presses = 0; presses < 20; ++presses) {
      QWidget* focused = window.focusWidget();
      if (focused->accessibleName() == name || focused->property("text") == name) return focused;
      QTest::keyClick(focused, Qt::Key_Tab);
    }
    throw std::runtime_error("Tab does not reach " + name.toStdString());
  };
  QTest::keyClicks(tab_to("GPU-hours per month"), hours);
  QTest::keyClicks(tab_to("Country"), "Switz");
  QTest::keyClicks(tab_to("Currency"), "CHF");
  QTest::keyClick(tab_to("Data must stay in this country"), Qt::Key_Space);
  QTest::keyClick(tab_to("Buy or rent?"), Qt::Key_Space);
  const Comparison comparison = results();
  CHECK(comparison.currency == "CHF");
  CHECK(window.document().plan().cloud.residency == std::vector<std::string>{"CH"});
  CHECK(label("verdict_headline").starts_with(verdict));
}

TEST_CASE_METHOD(Session, "an answer that cannot be true is refused beside the questions") {
  click("I have no trace");
  type<QDoubleSpinBox>("Memory per GPU (GB)", "200");
  click("Buy or rent?");
  CHECK_THAT(label("start_error"), Contains("which has 80 GB"));
}

TEST_CASE_METHOD(Session, "limits that no design meets are explained beside them") {
  click("I have no trace");
  type<QDoubleSpinBox>("Room power (kW)", "0.1");
  type<QDoubleSpinBox>("Jobs start within (h)", "12");
  click("Buy or rent?");
  CHECK_THAT(label("suggestion_advice"), Contains("power limit"));
  click("Compare the nearest designs");
  CHECK_FALSE(results().candidates.at(0).rank);
  CHECK(window.document().plan().targets == std::vector<WaitTarget>{{12}});
}

TEST_CASE_METHOD(Session, "a file that is dropped anywhere opens as what it is") {
  drop(write_plan(), await<QListWidget>("navigation"));
  CHECK(results().candidates.size() == 1);
  go_to("Candidates");
  drop(folder.write("odd.csv", "when,took,cards\n0,90,2\n60,30,1\n").c_str(), await<QLineEdit>("Name"));
  CHECK_THAT(label("today_error"), Contains("submit time"));
  click("Correct how the jobs are read");
  choose("Column for Submitted at", "when");
  choose("Column for Run time", "took");
  choose("Unit of Run time", "minutes");
  choose("Column for GPUs", "cards");
  click("Continue to Limits");
  click("Suggest options");
  CHECK(results().workload.gpu_hours == 3.5);
}

}  // namespace rackcast::test
