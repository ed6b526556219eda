#include <QAbstractItemModelTester>
#include <QAction>
#include <QApplication>
#include <QChartView>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTest>
#include <csignal>

#include "hardware_db/support/files.hpp"
#include "tests/ui/session.hpp"
#include "ui/pages/decision/live_result.hpp"
#include "ui/pages/tools/calibration_page.hpp"
#include "ui/widgets/text_table_view.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "the window shows the numbers that the command line prints, with its charts") {
  const QString plan = write_plan();
  window.open_file(plan);
  QProcess command;
  command.start(QApplication::applicationDirPath() + "/rackcast", {"compare", plan});
  REQUIRE(command.waitForFinished(120'000));
  const QString printed = QString::fromUtf8(command.readAllStandardOutput()).simplified();

  go_to("Details");
  QAbstractItemModel& model = *await<QTableView>("Comparison").model();
  const QAbstractItemModelTester tester(&model, QAbstractItemModelTester::FailureReportingMode::Fatal);
  REQUIRE(model.rowCount() > 10);
  for (int row = 0; row < model.rowCount(); ++row) {
    const QString label = model.index(row, 0).data().toString().trimmed();
    CHECK(printed.contains(label + ' ' + model.index(row, 1).data().toString()));
  }
  go_to_tab("Waits");
  CHECK(await<QChartView>("Queue wait in year 1").chart()->series().at(0)->name() == "&lt;b&gt;R&amp;D&lt;/b&gt;");
  go_to_tab("Own or rent");
  CHECK(await<QChartView>("Own or rent: <b>R&D</b>").chart()->series().back()->name().startsWith("Break-even: "));
}

TEST_CASE_METHOD(Session, "candidates can be added and edited, compared and saved") {
  const QString path = write_plan();
  window.open_file(path);
  const Comparison before = results();
  go_to("Candidates");
  click("Duplicate");
  type<QLineEdit>("Name", "Larger");
  type<QDoubleSpinBox>("Nodes 1", "3");
  type<QDoubleSpinBox>("Price per node 1", "200000");
  click("Add a node group");
  await<QComboBox>("GPU 2").setCurrentText("L4");
  CHECK(await<QTableView>("Candidates").model()->index(0, 2).data() == "24 H100-SXM + 8 L4");
  CHECK(window.isWindowModified());
  go_to("Decision");
  CHECK_THAT(label("verdict_reason"), Contains("Updating"));
  go_to_tab("Roadmap");
  CHECK_THAT(label("results_status"), Contains("has changed"));

  trigger("compare");
  const Comparison after = results();
  REQUIRE(after.candidates.size() == 2);
  CHECK(after.candidates[0].tco == before.candidates[0].tco);
  CHECK(after.candidates[1].bill_of_materials[0].amount == Money(600'000));
  REQUIRE(window.save_as(path));
  CHECK_FALSE(window.isWindowModified());
  CHECK(load_plan(path.toStdString(), Catalog::built_in()).candidates == window.document().plan().candidates);

  go_to("Candidates");
  type<QDoubleSpinBox>("Price per node 1", "");
  CHECK_FALSE(window.document().plan().candidates[1].cluster.nodes[0].price);
}

TEST_CASE_METHOD(Session, "a trace opens as a new plan, and its audit follows the column map") {
  window.open_file(folder.write("log.csv", "when,runtime,gpus\n0,3600,2\n").c_str());
  click("Correct how the jobs are read");
  CHECK_THAT(label("workload_error"), Contains("no column holds the submit time"));
  type<QLineEdit>("Column map", "submit=when");
  CHECK(await<QTableView>("Audit").model()->index(2, 1).data() == "1");
  click("Continue to Limits");
  click("Suggest options");
  CHECK(results().candidates.at(0).jobs_completed == 1);
}

TEST_CASE_METHOD(Session, "the estimator answers as one types") {
  window.open_file(write_plan());
  go_to("Will it fit?");
  CHECK_THAT(label("training_estimate"), Contains("fits on 8 x H100-SXM"));
  type<QDoubleSpinBox>("GPUs", "1");
  CHECK(QTest::qWaitFor([&] { return label("training_estimate").find("does not fit on 1 x") != std::string::npos; },
                        120'000));
  CHECK_FALSE(window.document().is_modified());
}

TEST_CASE_METHOD(Session, "classes, their rules and services are edited in the window, and reach the results") {
  window.open_file(write_plan());
  const double before = results().candidates.at(0).busy_gpu_hours;
  go_to("Job classes");
  type<QDoubleSpinBox>("VRAM per GPU (GB)", "20");
  CHECK(window.document().plan().workload.classes ==
        std::vector<ClassSpec>{{"vision-training", {}, {{"vram_gb", 20}}}});
  click("Reset");
  CHECK(window.document().plan().workload.classes.empty());
  click("Add a rule");
  type<QDoubleSpinBox>("Minimum GPUs 1", "8");
  go_to("Services");
  click("Add a service");
  trigger("compare");
  const CandidateResult after = results().candidates.at(0);
  CHECK(after.busy_gpu_hours < 0.9 * before);  // LLM training gains more from an H100 than vision does
  CHECK(after.services.at(0).gpus > 0);
}

TEST_CASE_METHOD(Session, "a class gets a model in the window, which replaces its time shares") {
  window.open_file(write_plan());
  go_to("Job classes");
  type<QDoubleSpinBox>("Step time (s)", "2");
  choose("Model", "Llama 3 8B");
  choose("Method", "LoRA");
  CHECK(window.document().plan().workload.classes ==
        std::vector<ClassSpec>{{.id = "vision-training", .model = "llama-3-8b", .method = "lora"}});
  const auto assumptions = results().assumptions;
  const auto speed = std::ranges::find(assumptions, "Job class vision-training: speed", &Assumption::name);
  REQUIRE(speed != assumptions.end());
  CHECK_THAT(speed->provenance.source, Contains("Llama 3 8B"));
}

TEST_CASE_METHOD(Session, "a price typed into the catalogue counts at once, and saving keeps the results fresh") {
  window.open_file(write_plan());
  const double before = results().candidates.at(0).capex.amount();
  go_to("Catalogue");
  type<QLineEdit>("Your value", "8000");
  click("Add an entry");
  trigger("compare");
  CHECK(results().candidates.at(0).capex.amount() < 0.7 * before);
  REQUIRE(window.save_as((folder.path() / "saved.json").c_str()));
  CHECK(window.document().plan().prices);
  CHECK(find<QLabel>("results_status") == nullptr);
}

TEST_CASE_METHOD(Session, "the window finds the cheapest number of nodes to own") {
  window.open_file(write_plan());
  REQUIRE(results().candidates.size() == 1);
  go_to_tab("Own or burst");
  click("Vary the node count");
  CHECK_THAT(label("hybrid_summary"), Contains("own nothing and rent it all"));
}

TEST_CASE_METHOD(Session, "a probe's file becomes a charted profile that the results use, and is held to a minimum") {
  window.open_file(write_plan());
  CHECK_FALSE(results().calibration);
  window.open_file(sample("probe-1-h100.json").c_str());
  CHECK_THAT(label("profile_summary"), Contains("measured values for H100-SXM"));
  CHECK(await<QChartView>("Matrix products, BF16").chart()->series().size() >= 3);  // datasheet, fit and points
  window.calibration().use_in_plan(folder.path() / "profile.json");

  go_to_tab("Acceptance");
  type<QDoubleSpinBox>("16-bit matrix products", "900");
  CHECK_THAT(label("acceptance_summary"), Contains("Not accepted"));
  trigger("compare");
  CHECK(must(results().calibration).before.size() == 1);
  go_to_tab("Details");
  CHECK(find<QTableView>("Before and after calibration") != nullptr);
}

TEST_CASE_METHOD(Session, "the window runs the probe, and a file that is no measurement loses none that were") {
  qputenv("CUDA_VISIBLE_DEVICES", "-1");
  go_to("Calibration");
  await<QCheckBox>("Quick run (20 seconds instead of two minutes)").click();
  window.calibration().run_probe(folder.path() / "node.json");
  CHECK_THAT(label("profile_summary"), Contains("no value"));
  CHECK(std::filesystem::exists(folder.path() / "node.json"));
  window.calibration().import({folder.write("notes.txt", "hello")});
  CHECK_THAT(label("calibration_error"), Contains("notes.txt: this is no measurement"));
  CHECK(find<QTableView>("Fitted curves") != nullptr);
}

TEST_CASE_METHOD(Session, "a backtest runs from the window") {
  window.open_file(write_plan());
  go_to("Backtest");
  await<QComboBox>("Nodes").setCurrentIndex(1);
  click("Backtest");
  CHECK_THAT(label("verdict"), Contains("against the recorded 60 s"));
}

TEST_CASE_METHOD(Session, "bad input shows in the window, and costs no work") {
  const QString path = write_plan();
  const std::string saved = read_file(path.toStdString());
  window.open_file(path);
  window.open_file(folder.write("bad.json", R"({"format": "rackcast-plan/1", "yaers": 3})").c_str());
  CHECK_THAT(label("banner"), Contains("bad.json: yaers") && Contains("Did you mean years?"));
  CHECK(window.document().path() == path);

  go_to("Candidates");
  type<QDoubleSpinBox>("GPUs per node 1", "8");
  type<QLineEdit>("Name", "");
  CHECK_THAT(label("banner"), Contains("Candidate 1, Name: the name is empty"));
  CHECK_FALSE(window.findChild<QAction*>("compare")->isEnabled());
  CHECK_FALSE(window.save_as(path));  // it could not be opened again
  CHECK(read_file(path.toStdString()) == saved);
}

TEST_CASE_METHOD(Session, "a run can be cancelled, and survives being killed") {
  window.open_example();
  trigger("cancel");
  CHECK_THAT(label("results_status"), Contains("no results yet"));
  CHECK_FALSE(window.results().runner().is_running());

  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  trigger("compare");
  const auto process = static_cast<pid_t>(window.results().runner().findChild<QProcess*>()->processId());
  REQUIRE(process > 0);
  ::kill(process, SIGKILL);
  CHECK_THAT(label("results_error"), Contains("stopped from outside"));
  CHECK(window.document().plan() == example_plan(Catalog::built_in()));
}

TEST_CASE_METHOD(Session, "killing a simulation loses neither the edit nor the results before it") {
  window.open_file(write_plan());
  const Money before = results().candidates.at(0).tco;
  go_to("Candidates");
  type<QDoubleSpinBox>("Nodes 1", "3");
  settle();
  trigger("compare");
  const auto process = static_cast<pid_t>(window.results().runner().findChildren<QProcess*>().back()->processId());
  REQUIRE(process > 0);
  ::kill(process, SIGKILL);
  CHECK_THAT(label("results_error"), Contains("stopped from outside"));
  CHECK_THAT(label("results_status"), Contains("has changed"));
  CHECK(must(window.results().comparison()).candidates.at(0).tco == before);
  trigger("compare");
  CHECK(results().candidates.at(0).gpus == 24);
}

TEST_CASE_METHOD(Session, "the plan's text reaches every key, and an unfinished edit is not lost on saving") {
  const QString path = write_plan();
  window.open_file(path);
  go_to("Plan as text");
  auto& editor = await<QPlainTextEdit>("The plan as JSON");
  const QString text = editor.toPlainText().mid(1);
  editor.setPlainText(R"({"scheduler": {"accounts": [{"account": "lab", "limits": {"gpus": 4}}]},)" + text);
  CHECK(window.document().plan().scheduler.config.associations.at(0).limits.gpus == 4);
  editor.setPlainText(R"({"years": ,)" + text);
  CHECK_FALSE(window.save_as(path));
}

TEST_CASE_METHOD(Session, "a table copies into a spreadsheet as text") {
  ui::TextTableView view({"Accounts", {"Account", "Jobs"}, "lr", {{"=1+1", "2"}, {"lab", "-"}}});
  view.selectAll();
  QTest::keySequence(&view, QKeySequence::Copy);
  CHECK(QApplication::clipboard()->text() == "'=1+1\t2\nlab\t-");
}

}  // namespace rackcast::test
