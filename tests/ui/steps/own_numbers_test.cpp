#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableView>
#include <QUndoStack>

#include "tests/ui/session.hpp"
#include "ui/pages/tools/calibration_page.hpp"

namespace rackcast::test {
namespace {

/// Returns a cell of the row that begins with `start`.
QModelIndex cell_in_row(const QTableView& table, const QString& start, int column) {
  return table.model()->match(table.model()->index(0, 0), Qt::DisplayRole, start).value(0).siblingAtColumn(column);
}

}  // namespace

TEST_CASE_METHOD(Session, "a candidate's name follows its node count as it is typed, and undo restores both") {
  window.open_file(write_plan());
  go_to("Candidates");
  type<QLineEdit>("Name", "16 H100 for physics");
  type<QDoubleSpinBox>("Nodes 1", "12");
  CHECK(window.document().plan().candidates.at(0).name == "96 H100 for physics");
  CHECK(await<QLineEdit>("Name").text() == "96 H100 for physics");
  window.document().history().undo();
  CHECK(await<QLineEdit>("Name").text() == "16 H100 for physics");
}

TEST_CASE_METHOD(Session, "a price in an explanation is replaced with the user's quote, as one undo step") {
  window.open_file(write_plan());
  REQUIRE(results().candidates.size() == 1);
  go_to("Details");
  auto& figures = await<QTableView>("Comparison");
  figures.setCurrentIndex(cell_in_row(figures, "TCO over", 1));
  QTest::keyClick(&figures, Qt::Key_Return);
  const auto cell = [&](const char* row, int column) {
    return cell_in_row(await<QTableView>("explanation_inputs"), row, column);
  };
  const auto replace = [&](const char* row, const char* typed) {
    auto& table = await<QTableView>("explanation_inputs");
    table.setCurrentIndex(cell(row, 2));
    QTest::keyClick(&table, Qt::Key_Return);
    type<QLineEdit>("Your figure", typed);
    click("Use my figure");
  };
  CHECK(cell("Node with", 2).data() == "Replace with my quote");
  replace("Node with", "a lot");
  CHECK_THAT(label("own_figure_error"), Contains("a lot"));
  CHECK(window.document().history().count() == 0);
  replace("Node with", "200k");
  CHECK(cell("Node with", 1).data().toString().toStdString() == "EUR 400,000 for 2, at 200,000");
  CHECK(cell("Node with", 3).data() == "yours");
  replace("Electricity", "0.31");
  CHECK(window.document().plan().site.electricity_per_kwh == 0.31);
  CHECK(cell("Electricity", 3).data() == "yours");
  CHECK(window.document().history().count() == 2);
  trigger("compare");
  CHECK(results().candidates.at(0).bill_of_materials.at(0).amount.amount() == Approx(400'000));
}

TEST_CASE_METHOD(Session, "a GPU from the form can be chosen in a candidate and compared") {
  window.open_file(write_plan());
  const double capacity = results().candidates.at(0).capacity_reference_gpu_hours;
  go_to("Catalogue");
  click("Add a GPU…");
  click("Add this GPU");
  CHECK_THAT(label("new_gpu_error"), Contains("no name"));
  type<QLineEdit>("Name of the GPU", "X300");
  type<QLineEdit>("Memory (GB)", "288");
  type<QLineEdit>("Memory bandwidth (GB/s)", "8 TB/s");
  type<QLineEdit>("Dense BF16 (TFLOPS)", "2500");
  type<QLineEdit>("Price per GPU (EUR)", "45k");
  click("Add this GPU");
  CHECK(window.document().catalog().gpus.at("X300").memory_gbs.value() == 8000);
  CHECK(window.document().history().count() == 1);
  go_to("Candidates");
  choose("GPU 1", "X300");
  trigger("compare");
  const CandidateResult faster = results().candidates.at(0);
  CHECK(faster.fleet.at(0).gpu == "X300");
  CHECK(faster.capacity_reference_gpu_hours > capacity);
}

TEST_CASE_METHOD(Session, "a catalogue entry is added only once it has the user's value") {
  window.open_file(write_plan());
  go_to("Catalogue");
  click("Add an entry");
  CHECK(window.document().plan().catalog.empty());
  CHECK_THAT(label("field_error"), Contains("Type your value"));
  type<QLineEdit>("Your value", "21k");
  click("Add an entry");
  CHECK(window.document().catalog().gpus.at("H100-SXM").price.value() == 21'000);
}

TEST_CASE_METHOD(Session, "a response form becomes a candidate, from the catalogue and from the documents") {
  window.document().open(example_plan(catalog(), "small-firm"));
  const auto response = sample(GENERATE("response-1.csv", "response-1.xlsx"));
  go_to("Catalogue");
  answer_with_file(response.c_str());
  answer_with_button("OK");
  click("Import a quote or price list…");
  REQUIRE(window.document().plan().candidates.size() == 4);
  const Candidate imported = window.document().plan().candidates.back();

  window.document().restructure([](Plan& plan) { plan.candidates.pop_back(); });
  go_to("Documents");
  choose("Kind", "Evaluation of quotes");
  click("Make this bid a candidate");
  CHECK_THAT(label("bid_candidate"), Contains("is now a candidate"));
  CHECK(window.document().plan().candidates.back() == imported);
}

TEST_CASE_METHOD(Session, "a document's preview goes when its kind or its candidate changes") {
  window.open_file(write_plan());
  go_to("Documents");
  choose("Kind", "Bidder's response form");
  const auto [box, item] = GENERATE(std::pair{"Kind", "Comparison"}, std::pair{"Candidate", "<b>R&D</b>"});
  click("Preview");
  (void)await<QWidget>("Page 1");
  choose(box, item);
  CHECK(find<QWidget>("Page 1") == nullptr);
}

TEST_CASE_METHOD(Session, "the calibration page shows the results before and after a profile") {
  window.open_file(write_plan());
  window.open_file(sample("probe-1-h100.json").c_str());
  window.calibration().use_in_plan(folder.path() / "profile.json");
  if (auto* compare = find<QPushButton>("Compare with and without")) compare->click();  // unless results are in already
  CHECK(window.calibration().isAncestorOf(&await<QTableView>("Before and after calibration")));
  window.document().edit([](Plan& plan) { plan.profiles.clear(); });
  CHECK_THAT(label("calibration_changes"), Contains("uses no profile"));
}

}  // namespace rackcast::test
