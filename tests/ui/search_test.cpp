#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLineEdit>
#include <QTableView>
#include <QXYSeries>

#include "hardware_db/support/files.hpp"
#include "tests/ui/session.hpp"
#include "ui/widgets/chart_view.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "a click on the front chooses a design, which becomes a candidate once") {
  window.open_file(write_plan());
  go_to("Find a design");
  click("Change the limits");
  type<QDoubleSpinBox>("Purchase budget", "400000");
  go_to("Find a design");
  CHECK_THAT(label("search_limits"), Contains("EUR 400,000"));
  type<QDoubleSpinBox>("Replays", "20");
  click("Search");
  auto& view = await<ui::ChartView>("P95 wait in the worst year");
  QTest::qWait(100);
  auto* cheapest = qobject_cast<QXYSeries*>(view.chart()->series().back());
  const QPoint at = view.mapFromScene(view.chart()->mapToScene(view.chart()->mapToPosition(cheapest->at(0), cheapest)));
  const std::string name = view.describe(at).section('\n', 0, 0).toStdString();
  CHECK_THAT(label("search_summary"), Contains(name));
  auto& designs = await<QComboBox>("Design to show");
  designs.setCurrentIndex(designs.count() - 1);
  QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, at);
  CHECK(await<QWidget>("timeline").accessibleName().toStdString() == "Fleet timeline: " + name);
  for (const char* answer : {"Now a candidate", "Already a candidate"}) {
    click("Make it a candidate");
    CHECK_THAT(label("search_added"), Contains(answer));
  }
  const Comparison comparison = results();
  REQUIRE(comparison.candidates.size() == 2);
  CHECK(comparison.candidates[1].name == name);
  CHECK(comparison.candidates[1].rank == 1);
}

TEST_CASE_METHOD(Session, "a search shows the effect of GPU utilisation only when it is asked to") {
  window.open_file(write_plan());
  go_to("Find a design");
  type<QDoubleSpinBox>("Replays", "20");
  click("Search");
  await<QComboBox>("Design to show");
  CHECK(find<QTableView>("Each design under each assumption, in EUR") == nullptr);
  await<QCheckBox>("Show the effect of GPU utilisation").click();
  click("Search");
  CHECK_THAT(label("use_effect_summary"), Contains("typical university") && Contains("With fully busy GPUs"));
  CHECK(find<QTableView>("Each design under each assumption, in EUR") != nullptr);
}

TEST_CASE_METHOD(Session, "the results get their ranges, and lose them with the next edit") {
  window.open_file(write_plan());
  CHECK_FALSE(results().uncertainty);
  go_to_tab("Uncertainty");
  type<QDoubleSpinBox>("Monte Carlo samples", "6");
  click("Calculate ranges");
  CHECK_THAT(label("uncertainty_summary"), Contains("of 6 Monte Carlo samples"));
  CHECK(find<QTableView>("Ranges over 6 Monte Carlo samples") != nullptr);
  type<QDoubleSpinBox>("Cloud prices", "0.5");
  CHECK_FALSE(results().uncertainty);
}

TEST_CASE_METHOD(Session, "a sweep runs from the window, and is saved as CSV") {
  window.open_file(write_plan());
  go_to("Sweep");
  type<QLineEdit>("Values 1", "1,3");
  click("Sweep");
  CHECK(await<QTableView>("Sweep").model()->rowCount() == 2);
  answer_with_file(path_of("sweep.csv"));
  click("Save as CSV…");
  CHECK_THAT(read_file(folder.path() / "sweep.csv"), Contains("\n3,<b>R&D</b>,1,24,"));
}

}  // namespace rackcast::test
