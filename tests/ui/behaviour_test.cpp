#include <QDir>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QStandardPaths>
#include <QTableView>

#include "simcore/planning/cache/cache_folder.hpp"
#include "tests/ui/session.hpp"
#include "ui/pages/decision/live_result.hpp"

namespace rackcast::test {

TEST_CASE_METHOD(Session, "results follow an edit by themselves, and a new price needs no new replay") {
  window.open_file(write_plan());
  const Money before = results().candidates.at(0).capex;
  const auto replays = [&] { return QDir(user_cache_folder().c_str()).entryList({"*.replay"}).size(); };
  CHECK(replays() == 1);
  go_to("Candidates");
  type<QDoubleSpinBox>("Price per node 1", "1000");
  CHECK_FALSE(window.results().is_fresh());
  CHECK(results().candidates.at(0).capex < before);
  CHECK(replays() == 1);
  type<QDoubleSpinBox>("Nodes 1", "3");
  CHECK(results().candidates.at(0).gpus == 24);
  CHECK(replays() == 2);
}

TEST_CASE_METHOD(Session, "a number that was typed is undone in one step, and can be redone") {
  window.open_file(write_plan());
  const Plan opened = window.document().plan();
  go_to("Candidates");
  type<QDoubleSpinBox>("Nodes 1", "123");
  press(QKeySequence::Undo);  // with the keyboard still in the field
  CHECK(window.document().plan() == opened);
  CHECK_FALSE(window.isWindowModified());
  CHECK(await<QDoubleSpinBox>("Nodes 1").value() == 2);
  press(QKeySequence::Redo);
  CHECK(await<QDoubleSpinBox>("Nodes 1").value() == 123);
  click("Remove");
  press(QKeySequence::Undo);
  CHECK(window.document().plan().candidates.at(0).cluster.nodes.at(0).count == 123);
}

TEST_CASE_METHOD(Session, "a candidate is varied from its menu, and a broken limit shows as one types") {
  window.open_file(write_plan());
  go_to("Site");
  type<QDoubleSpinBox>("Room limit (kW)", "30");
  go_to("Candidates");
  CHECK(find<QLabel>("limits") == nullptr);
  QMenu* menu = await<QPushButton>("Vary this").menu();
  menu->popup({});
  const auto counts = menu->actions().at(1)->menu()->actions();
  menu->hide();
  const auto four = std::ranges::find(counts, "4", &QAction::text);
  REQUIRE(four != counts.end());
  (*four)->trigger();
  CHECK(await<QLineEdit>("Name").text() == "<b>R&D</b>, but 4 nodes");
  CHECK_THAT(label("limits"), Contains("30"));
  type<QDoubleSpinBox>("Nodes 1", "1");
  CHECK(find<QLabel>("limits") == nullptr);
}

TEST_CASE_METHOD(Session, "an error stands beside its field until it is mended") {
  window.open_file(write_plan());
  go_to("Candidates");
  type<QDoubleSpinBox>("Oversubscription", "99");
  CHECK(label("field_error") == "Give a number from 1 to 16.");
  type<QDoubleSpinBox>("Oversubscription", "2");
  CHECK(find<QLabel>("field_error") == nullptr);
  type<QLineEdit>("Name", "");
  const int below = await<QLabel>("field_error").y() - await<QLineEdit>("Name").y();
  CHECK((below > 0 && below < 50));
  type<QLineEdit>("Name", "a");
  CHECK(find<QLabel>("field_error") == nullptr);
}

TEST_CASE_METHOD(Session, "a click on a number says where it comes from") {
  window.open_file(write_plan());
  (void)results();
  go_to("Details");
  auto& table = await<QTableView>("Comparison");
  const auto rows = table.model()->match(table.model()->index(0, 0), Qt::DisplayRole, "Capital cost in year 1");
  REQUIRE(rows.size() == 1);
  QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(rows.front().siblingAtColumn(1)).center());
  CHECK_THAT(label("explanation"), Contains("bill of materials") && Contains("estimated"));
}

TEST_CASE_METHOD(Session, "closing asks about unsaved work") {
  const QString path = write_plan();
  window.open_file(path);
  go_to("Candidates");
  type<QDoubleSpinBox>("Nodes 1", "5");
  answer_with_button("Cancel");
  CHECK_FALSE(window.close());
  answer_with_button("Save");
  CHECK(window.close());
  CHECK(load_plan(path.toStdString(), Catalog::built_in()).candidates.at(0).cluster.nodes.at(0).count == 5);
}

TEST_CASE_METHOD(Session, "unsaved work outlives a crash, and is offered only then") {
  const QString path = write_plan();
  window.open_file(path);
  go_to("Candidates");
  type<QDoubleSpinBox>("Nodes 1", "7");
  const QDir unsaved(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/rackcast/unsaved");
  until([&] { return !unsaved.entryList({"*.json"}).empty(); }, "the copy");
  CHECK(ui::Recovery::left_behind().empty());

  // A program that died leaves these two, and holds no lock on them.
  const QString copy = unsaved.filePath(unsaved.entryList({"*.json"}).front());
  for (const char* ending : {"", ".path"}) QFile::copy(copy + ending, unsaved.filePath("dead.json") + ending);
  window.open_file(path);
  go_to("Start");
  click("Recover it");
  CHECK(window.document().plan().candidates.at(0).cluster.nodes.at(0).count == 7);
  CHECK(window.document().path() == path);
  CHECK(window.isWindowModified());
  CHECK(ui::Recovery::left_behind().empty());
}

TEST_CASE_METHOD(Session, "a trace that has moved can be located") {
  const QString path = write_plan();
  std::filesystem::rename(folder.path() / "jobs.csv", folder.path() / "moved.csv");
  window.open_file(path);
  CHECK_THAT(label("banner"), Contains("jobs.csv"));
  answer_with_file(path_of("moved.csv"));
  click("Locate it…");
  CHECK(results().candidates.at(0).jobs_completed == 48);
  CHECK(find<QLabel>("banner") == nullptr);
}

}  // namespace rackcast::test
