#include <fmt/core.h>

#include <QLabel>
#include <QPushButton>
#include <QTableView>

#include "tests/ui/session.hpp"
#include "ui/widgets/chart_view.hpp"

namespace rackcast::test {
namespace {

struct MeasuredSession : Session {
  /// 200 GPU-hours of GROMACS at 90% and 2 GB, and 100 of notebooks at 1% and 30 GB.
  [[nodiscard]] QString write_jobs() const {
    std::string rows = "submit_h,runtime_h,gpus,account,name,gpu_util,gpu_mem_gb\n";
    for (int job = 0; job < 20; ++job)
      rows += fmt::format("{0},5,2,<b>R&D</b>,gmx,90%,2\n{0},5,1,class,jupyter,1%,30\n", 10 * job);
    return folder.write("jobs.csv", rows).c_str();
  }
  void open_measured_plan() {
    const QString plan = write_plan();
    (void)write_jobs();
    window.open_file(plan);
    (void)results();
  }
  [[nodiscard]] const std::vector<ClassRule>& rules() { return window.document().plan().workload.class_rules; }
};

}  // namespace

TEST_CASE_METHOD(MeasuredSession, "a candidate's timeline gives the layout of its partition for light jobs") {
  open_measured_plan();
  Plan plan = window.document().plan();
  plan.candidates.resize(1);
  plan.candidates[0].cluster.nodes.push_back({.gpu = "H100-NVL", .gpus_per_node = 2, .mig = "3g.47gb"});
  save_plan(plan, folder.path() / "sliced.json");
  window.open_file((folder.path() / "sliced.json").c_str());
  (void)results();
  go_to_tab("Roadmap");
  CHECK_THAT(label("partition_layout"), Contains("2 H100-NVL GPUs, each divided into 2 MIG slices of 3g.47gb"));
}

TEST_CASE_METHOD(MeasuredSession, "the right-sizing page shows the hours, and says when they are out of date") {
  open_measured_plan();
  go_to("GPU use");
  click("Right-size");
  CHECK_THAT(label("right_sizing_summary"), Contains("busy for 60%"));
  const QAbstractItemModel& accounts = *await<QTableView>("GPU use by account").model();
  CHECK(accounts.index(0, 0).data() == "<b>R&D</b>");
  CHECK(accounts.index(1, 3).data() == "99");
  CHECK(find<ui::ChartView>("GPU-hours by utilisation and memory need") != nullptr);

  click("Ignore the measurements of GPU use");
  CHECK(window.document().plan().workload.gpu_use.ignore_measurements);
  CHECK_THAT(label("right_sizing_stale"), Contains("has changed"));
  click("Right-size");
  CHECK_THAT(label("right_sizing_summary"), Contains("No job has a measured"));
  click("Review the suggested classes");
  CHECK(await<QPushButton>("Accept all").isEnabled());
}

TEST_CASE_METHOD(MeasuredSession, "a suggested class is accepted with a click, and can be undone") {
  open_measured_plan();
  go_to("Job classes");
  click("Accept interactive for the jobs of \"class\"");
  CHECK(rules() == std::vector<ClassRule>{{.job_class = "interactive", .account = "class"}});
  press(QKeySequence::Undo);
  CHECK(rules().empty());
  click("Accept all");
  CHECK(rules().size() == 2);
  await<QLabel>("The jobs' measurements, names and shape suggest no other class.");
}

TEST_CASE_METHOD(MeasuredSession, "a first plan from a trace gets the suggested classes, and says so") {
  answer_with_file(write_jobs());
  click("I run a cluster");
  click("Continue to Limits");
  click("Suggest options");
  (void)results();
  CHECK(rules().size() == 2);
  CHECK_THAT(label("notice"), Contains("molecular-dynamics for the jobs of \"<b>R&D</b>\""));
  press(QKeySequence::Undo);
  CHECK(rules().empty());
  CHECK(find<QLabel>("notice") == nullptr);
}

}  // namespace rackcast::test
